//> int out[8]
//> run neighbours<<<1, 8>>>(out)
//> expect out = 11 12 13 10 -1 -1 -2 -2
__device__ int from_neighbour(int value) {
    __shared__ int values[4];
    if (threadIdx.x >= 4) return -1;
    values[threadIdx.x] = value;
    __syncthreads();
    return values[(threadIdx.x + 1) % 4];
}

__global__ void neighbours(int *out) {
    out[threadIdx.x] = threadIdx.x < 6 ? from_neighbour(10 + threadIdx.x) : -2;
}
