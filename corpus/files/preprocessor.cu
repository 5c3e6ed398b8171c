//> options -D SCALE=3 -D ENABLED -I files/include
//> int out[3]
//> run make_fill<<<1, 1>>>(out)
//> expect out = 12 700 5
#include "include/beside.cuh"
#include <searched.cuh>

#define KERNEL(name) extern "C" __global__ void make_##name

KERNEL(fill)(int *out) {
#if defined(ENABLED) && defined(__CUDACC__)
    out[0] = beside() * SCALE;
#endif
    out[1] = __CUDA_ARCH__;
    out[2] = SEARCHED;
}
