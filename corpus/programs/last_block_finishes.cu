// The block that draws the last ticket adds up what the others stored.
//> int partial[5]
//> int out[1]
//> run total<<<5, 32>>>(partial, out)
//> expect out = 12720
__device__ unsigned tickets = 0;

__global__ void total(volatile int *partial, int *out) {
    __shared__ bool is_last;
    int sum = __reduce_add_sync(0xffffffff, int(blockIdx.x * 32 + threadIdx.x));
    if (threadIdx.x == 0) {
        atomicExch((int *)partial + blockIdx.x, sum);
        __threadfence();
        is_last = atomicAdd(&tickets, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) {
        int mine = threadIdx.x < gridDim.x ? atomicAdd((int *)partial + threadIdx.x, 0) : 0;
        sum = __reduce_add_sync(0xffffffff, mine);
        if (threadIdx.x == 0) *out = sum;
    }
}
