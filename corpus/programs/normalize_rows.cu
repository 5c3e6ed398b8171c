// Rows of 0 and 2, and of 1 and 7: the means are 1 and 4, and the deviations 1 and 3.
//> float x = (0 2)*100 (7 1)*100
//> run normalize<<<1, 96>>>(x, 2, 200)
//> expect x within 1e-6 = (-1 1)*100 (1 -1)*100
__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__device__ float block_sum(float value) {
    __shared__ float partial[32], total;
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x < 32) {
        value = warp_sum(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
        if (threadIdx.x == 0) total = value;
    }
    __syncthreads();
    return total;
}

__global__ void normalize(float *x, int rows, int columns) {
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        float *values = x + row * columns, sum = 0, squares = 0;
        for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += values[i];
        float mean = block_sum(sum) / columns;
        for (int i = threadIdx.x; i < columns; i += blockDim.x) squares += (values[i] - mean) * (values[i] - mean);
        float scale = rsqrtf(block_sum(squares) / columns);
        for (int i = threadIdx.x; i < columns; i += blockDim.x) values[i] = (values[i] - mean) * scale;
    }
}
