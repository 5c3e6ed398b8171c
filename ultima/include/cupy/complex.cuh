// CuPy's `complex<T>`: Thrust's class, with NumPy's order and a few more functions.
#pragma once
#include <float.h>
#include <thrust/complex.h>
#pragma clang force_cuda_host_device begin

namespace thrust {

// By real part and then by imaginary part. Nothing is ordered against a NaN in either.
#define __ultima_complex_order(op)                                                \
    __ultima_complex_comparison(op, z.real() == w.real() ? z.imag() op w.imag()   \
                                                         : z.real() op w.real() && z == z && w == w)
__ultima_complex_order(<) __ultima_complex_order(<=) __ultima_complex_order(>) __ultima_complex_order(>=)

}  // namespace thrust

using thrust::complex, thrust::real, thrust::imag, thrust::conj, thrust::arg;
using thrust::exp, thrust::log, thrust::log10, thrust::sin, thrust::cos, thrust::tan, thrust::sinh, thrust::cosh,
    thrust::tanh, thrust::asin, thrust::acos, thrust::atan, thrust::asinh, thrust::acosh, thrust::atanh;

template <class T> bool isnan(complex<T> z) { return isnan(z.real()) || isnan(z.imag()); }
template <class T> bool isinf(complex<T> z) { return isinf(z.real()) || isinf(z.imag()); }
template <class T> bool isfinite(complex<T> z) { return isfinite(z.real()) && isfinite(z.imag()); }
template <class T> complex<T> rint(complex<T> z) { return complex<T>(rint(z.real()), rint(z.imag())); }
template <class T> complex<T> min(complex<T> z, complex<T> w) { return isnan(z) || w <= z ? w : z; }
template <class T> complex<T> max(complex<T> z, complex<T> w) { return isnan(z) || w > z ? w : z; }
template <class T> complex<T> log2(complex<T> z) { return log(z) / __ultima::ln2<T>; }

template <class T> complex<T> log1p(complex<T> z) {
    T x = z.real(), y = z.imag();
    if (!(norm(z) < T(0.25f))) return log(z + T(1));
    return complex<T>(log1p(fma(x, x + 2, y * y)) / 2, atan2(y, x + 1));
}

template <class T> complex<T> expm1(complex<T> z) {
    T x = z.real(), y = z.imag(), sine = sin(y / 2);
    if (!(fabs(x) < 1)) return exp(z) - T(1);
    return complex<T>(expm1(x) * cos(y) - 2 * sine * sine, exp(x) * sin(y));
}

#pragma clang force_cuda_host_device end
