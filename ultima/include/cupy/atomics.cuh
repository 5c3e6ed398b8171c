// The atomics that CuPy adds to CUDA's. Those on `float16` and `bfloat16` come with the types.
#pragma once

__ultima_atomic64(atomicAdd, long long, "add", "base")
__ultima_atomic_loop(atomicMin, float, fmin(old, value))
__ultima_atomic_loop(atomicMax, float, fmax(old, value))
__ultima_atomic_loop(atomicMin, double, fmin(old, value))
__ultima_atomic_loop(atomicMax, double, fmax(old, value))
