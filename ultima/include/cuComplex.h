// CUDA's complex numbers for C, which are `float2` and `double2`.
#pragma once
#include <ultima/complex_math.h>
#pragma clang force_cuda_host_device begin

#define __ultima_c_complex(C, T, f)                                                                                 \
    typedef T##2 C;                                                                                                 \
    inline C make_##C(T re, T im) { return {re, im}; }                                                              \
    inline T cuCreal##f(C z) { return z.x; }                                                                        \
    inline T cuCimag##f(C z) { return z.y; }                                                                        \
    inline T cuCabs##f(C z) { return hypot(z.x, z.y); }                                                             \
    inline C cuConj##f(C z) { return {z.x, -z.y}; }                                                                 \
    inline C cuCadd##f(C z, C w) { return {z.x + w.x, z.y + w.y}; }                                                 \
    inline C cuCsub##f(C z, C w) { return {z.x - w.x, z.y - w.y}; }                                                 \
    inline C cuCmul##f(C z, C w) { return {z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x}; }                         \
    inline C cuCdiv##f(C z, C w) { return __ultima::quotient<C>(z.x, z.y, w.x, w.y); }                              \
    inline C cuCfma##f(C z, C w, C sum) { return cuCadd##f(cuCmul##f(z, w), sum); }
__ultima_c_complex(cuFloatComplex, float, f) __ultima_c_complex(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
inline cuComplex make_cuComplex(float re, float im) { return {re, im}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuComplex z) { return {z.x, z.y}; }
inline cuComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return {float(z.x), float(z.y)}; }

#pragma clang force_cuda_host_device end
