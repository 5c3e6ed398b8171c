// Only some threads make the last pass.
//> int data = 0..20
//> run swap_pairs<<<1, 8>>>(data, 20)
//> expect data = 1 0 3 2 5 4 7 6 9 8 11 10 13 12 15 14 17 16 19 18
__global__ void swap_pairs(int *data, int n) {
    __shared__ int staged[8];
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        staged[threadIdx.x] = data[i];
        __syncthreads();
        data[i] = staged[threadIdx.x ^ 1];
        __syncthreads();
    }
}
