//> options --block-size 32,32
//> int out[2]
//> run count<<<2, 32x32>>>(out)
//> expect out = 1024 1024
__global__ void count(int *out) {
    int threads = __syncthreads_count(1);
    if (threadIdx.x == blockDim.x - 1 && threadIdx.y == blockDim.y - 1) out[blockIdx.x] = threads;
}
