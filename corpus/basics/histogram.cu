//> int values = (0 1 1 2 2 2 3 3)*16
//> int counts[4]
//> float total[1]
//> run histogram<<<2, 64>>>(values, counts, total)
//> expect counts = 16 32 48 32
//> expect total = 224
__global__ void histogram(const int *values, int *counts, float *total) {
    __shared__ int bins[4];
    if (threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[values[blockIdx.x * blockDim.x + threadIdx.x]], 1);
    __syncthreads();
    if (threadIdx.x < 4) {
        atomicAdd(counts + threadIdx.x, bins[threadIdx.x]);
        atomicAdd(total, float(threadIdx.x * bins[threadIdx.x]));
    }
}
