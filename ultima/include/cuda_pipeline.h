// Asynchronous copies to shared memory. Each is made at once, so there is nothing to wait for.
// Also: cuda_pipeline_primitives.h
#pragma once

__device__ inline void __pipeline_memcpy_async(void *target, const void *source, size_t size, size_t zeros = 0) {
    memcpy(target, source, size - zeros);
    memset((char *)target + size - zeros, 0, zeros);
}

__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}
