//> int x = 1..9
//> run pipeline<<<1, 2>>>(x)
//> expect x = 5 6 7 0 1 2 3 0
#include <cuda_pipeline.h>

__global__ void pipeline(int4 *x) {
    __shared__ int4 tile[2];
    __pipeline_memcpy_async(tile + threadIdx.x, x + threadIdx.x, sizeof(int4), sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    x[threadIdx.x] = tile[1 - threadIdx.x];
}
