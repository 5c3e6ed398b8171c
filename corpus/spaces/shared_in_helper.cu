//> int out[2]
//> run count<<<2, 32>>>(out)
//> expect out = 96 96
template <int Threads> __device__ int block_sum(int value) {
    __shared__ int values[Threads];
    values[threadIdx.x] = value;
    __syncthreads();
    int sum = 0;
    for (int each : values) sum += each;
    __syncthreads();
    return sum;
}

__device__ int both(int value) { return block_sum<32>(value) + block_sum<32>(2 * value); }

__global__ void count(int *out) {
    int total = both(1);
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}
