// A warp's threads all read a shared value before any of them overwrites it, with no barrier.
//> int out[128]
//> run reuse<<<1, 32>>>(out)
//> expect out = 5*32 7*32 1*32 9*32
__device__ void reset(int *count) { *count = 0; }

__global__ void reuse(int *out) {
    __shared__ int count, is_pending, tile[32];
    if (threadIdx.x == 0) count = 5, is_pending = 1, tile[0] = 7;
    __syncthreads();
    int total = count;
    reset(&count);
    out[threadIdx.x] = total;

    out[32 + threadIdx.x] = tile[0];
    tile[threadIdx.x] = 9;

    if (is_pending) {
        is_pending = 0;
        out[64 + threadIdx.x] = 1;
    }
    __syncthreads();
    out[96 + threadIdx.x] = tile[31 - threadIdx.x];
}
