// What clang needs to parse `kernel<<<...>>>(...)`, which tells us the templates to instantiate.
#pragma once

typedef struct CUstream_st *cudaStream_t;

extern "C" __host__ __device__ int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);
