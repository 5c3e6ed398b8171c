//> options --pointer-offsets
//> int data = 0..8
//> run add<<<1, 2>>>(data+4, data+24, null)
//> expect data = 0 7 9 3..8
__global__ void add(int *__restrict__ to, const int *__restrict__ from, const int *optional) {
    to[threadIdx.x] += from[threadIdx.x] + (optional ? *optional : 0);
}
