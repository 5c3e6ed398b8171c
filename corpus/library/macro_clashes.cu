//> options -D T=float -D N=2 -D value=3
//> float out[2]
//> run macro_clashes<<<1, 1>>>(out)
//> expect out = 9 1.5
// The headers use all of these names themselves.
#define B 4
#define real T
#define min(a, b) ((a) < (b) ? (a) : (b))
#include <cuda_fp16.h>
#include <cupy/complex.cuh>

__global__ void macro_clashes(real *out) {
    atomicAdd(out, abs(complex<T>(value, B)) + B);
    out[1] = min(half(1.5f), half(N));
}
