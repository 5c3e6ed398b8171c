//> int out[5]
//> run vote<<<1, 10x7>>>(out)
//> expect out = 7 1 0 1 0
__global__ void vote(int *out) {
    int results[] = {
        __syncthreads_count(threadIdx.x == 3), __syncthreads_and(threadIdx.y < 7), __syncthreads_and(threadIdx.y < 6),
        __syncthreads_or(threadIdx.x * threadIdx.y == 54), __syncthreads_or(0),
    };
    if (threadIdx.y == 6 && threadIdx.x < 5) out[threadIdx.x] = results[threadIdx.x];
}
