// Clocks and sleeping.
// On demand: clock __nanosleep
#pragma once

typedef long clock_t;

#define __ultima_no_clock __ultima_refuse("a kernel cannot read a clock", "time it with events on the host")
__host__ __device__ clock_t clock() __ultima_no_clock;
__host__ __device__ long long clock64() __ultima_no_clock;

// CUDA promises only an upper bound on the time.
__device__ inline void __nanosleep(unsigned) {}
