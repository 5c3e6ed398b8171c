//> int out[4]
//> run settle<<<1, 4>>>(out)
//> expect out = 4 7 9 10
__global__ void settle(int *out) {
    int left = threadIdx.x, total = 0;
    do {
        total += __syncthreads_count(1);
    } while (left-- > 0);
    out[threadIdx.x] = total;
}
