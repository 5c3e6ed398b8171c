//> int a = 1 9
//> int b = 5 5
//> run larger<<<1, 2>>>(a, b)
//> expect a = 1 0
//> expect b = 0 5
__global__ void larger(int *a, int *b) {
    int i = threadIdx.x;
    (a[i] > b[i] ? a[i] : b[i]) = 0;
}
