// The maths library's constants, and its functions as members of `std`.
// Also: cmath cuda/std/cmath
#pragma once
#include <stddef.h>
#include <ultima/constants.h>

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#pragma clang force_cuda_host_device begin
bool isnormal(float) __opencl("(bool)isnormal($0)");
bool isnormal(double) __opencl("(bool)isnormal($0)");
template <class T> int fpclassify(T x) {
    return isnan(x) ? FP_NAN : isinf(x) ? FP_INFINITE : x == 0 ? FP_ZERO : isnormal(x) ? FP_NORMAL : FP_SUBNORMAL;
}
#pragma clang force_cuda_host_device end

namespace __ultima_std {
#define __ultima_use(a, b, c, d) using ::a, ::a##f, ::b, ::b##f, ::c, ::c##f, ::d, ::d##f;
__ultima_use(acos, acosh, asin, asinh) __ultima_use(atan, atan2, atanh, cbrt) __ultima_use(ceil, copysign, cos, cosh)
__ultima_use(erf, erfc, exp, exp2) __ultima_use(expm1, fabs, fdim, floor) __ultima_use(fma, fmax, fmin, fmod)
__ultima_use(frexp, hypot, ilogb, ldexp) __ultima_use(lgamma, llrint, llround, log) __ultima_use(log10, log1p, log2, logb)
__ultima_use(lrint, lround, modf, nan) __ultima_use(nearbyint, nextafter, pow, remainder)
__ultima_use(remquo, rint, round, scalbln) __ultima_use(scalbn, sin, sinh, sqrt) __ultima_use(tan, tanh, tgamma, trunc)
using ::abs, ::labs, ::llabs, ::fpclassify, ::isfinite, ::isinf, ::isnan, ::isnormal, ::signbit;
}
