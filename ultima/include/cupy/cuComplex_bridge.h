// The names of <cuComplex.h> for `complex<T>`, which CuPy's `translate_cucomplex` puts in its place.
#pragma once
#include <cupy/complex.cuh>
#pragma clang force_cuda_host_device begin

// Templates, since programs that are translated so use either suffix with either precision.
#define __ultima_bridge(C, T, f)                                                       \
    typedef complex<T> C;                                                              \
    inline C make_##C(T re, T im) { return {re, im}; }                                 \
    template <class Z> auto cuCreal##f(Z z) { return z.real(); }                       \
    template <class Z> auto cuCimag##f(Z z) { return z.imag(); }                       \
    template <class Z> auto cuCabs##f(Z z) { return abs(z); }                          \
    template <class Z> auto cuConj##f(Z z) { return conj(z); }                         \
    template <class Z, class W> auto cuCadd##f(Z z, W w) { return z + w; }             \
    template <class Z, class W> auto cuCsub##f(Z z, W w) { return z - w; }             \
    template <class Z, class W> auto cuCmul##f(Z z, W w) { return z * w; }             \
    template <class Z, class W> auto cuCdiv##f(Z z, W w) { return z / w; }             \
    template <class Z, class W, class S> auto cuCfma##f(Z z, W w, S sum) { return z * w + sum; }
__ultima_bridge(cuFloatComplex, float, f) __ultima_bridge(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
inline cuComplex make_cuComplex(float re, float im) { return {re, im}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuComplex z) { return cuDoubleComplex(z); }
inline cuComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return cuComplex(z); }

#pragma clang force_cuda_host_device end
