// Atomic operations.
#pragma once

__device__ int atomicAdd(int *, int) __opencl_atomic("atomic_add");
__device__ unsigned atomicAdd(unsigned *, unsigned) __opencl_atomic("atomic_add");
__device__ unsigned atomicCAS(unsigned *, unsigned, unsigned) __opencl_atomic("atomic_cmpxchg");

__device__ inline float atomicAdd(float *address, float value) {
    unsigned seen = __float_as_uint(*address), expected;
    do {
        expected = seen;
        seen = atomicCAS((unsigned *)address, expected, __float_as_uint(__uint_as_float(expected) + value));
    } while (seen != expected);
    return __uint_as_float(seen);
}
