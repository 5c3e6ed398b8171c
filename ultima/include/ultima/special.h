// The functions that OpenCL lacks: norms, and the relatives of the error function.
// On demand: erfcx erfinv erfcinv norm rcbrt rhypot
#pragma once
#pragma clang force_cuda_host_device begin

namespace __ultima_shared {
// Shared: erfcx erfinv erfcinv ndtr ndtri
}

namespace __ultima {

template <class T> T rcbrt(T x) { return 1 / cbrt(x); }

// The length of a vector or its reciprocal. Scaling by a power of two keeps the squares in range.
template <class T> T length(int count, const T *parts, bool is_reciprocal) {
    T largest = 0, sum = 0;
    for (int i = 0; i < count; i++) largest = fmax(largest, fabs(parts[i]));
    if (isinf(largest)) return is_reciprocal ? 0 : largest;
    int exponent = largest == 0 ? 0 : ilogb(largest);
    for (int i = 0; i < count; i++) {
        T part = ldexp(parts[i], -exponent);
        sum = fma(part, part, sum);
    }
    return is_reciprocal ? ldexp(rsqrt(sum), -exponent) : ldexp(sqrt(sum), exponent);
}

}  // namespace __ultima

#define __ultima_special(name, definition)                       \
    inline float name##f(float x) { return definition(x); }      \
    inline float name(float x) { return definition(x); }         \
    inline double name(double x) { return definition(x); }
__ultima_special(erfcx, __ultima_shared::erfcx) __ultima_special(erfinv, __ultima_shared::erfinv)
__ultima_special(erfcinv, __ultima_shared::erfcinv) __ultima_special(normcdf, __ultima_shared::ndtr)
__ultima_special(normcdfinv, __ultima_shared::ndtri) __ultima_special(rcbrt, __ultima::rcbrt)

#define __ultima_length_of(T, is_reciprocal, ...) \
    { const T parts[] = {__VA_ARGS__}; return __ultima::length(sizeof(parts) / sizeof(T), parts, is_reciprocal); }
#define __ultima_lengths(T, r, f, is_reciprocal)                                                                 \
    inline T r##norm##f(int count, const T *parts) { return __ultima::length(count, parts, is_reciprocal); }     \
    inline T r##norm3d##f(T a, T b, T c) __ultima_length_of(T, is_reciprocal, a, b, c)                           \
    inline T r##norm4d##f(T a, T b, T c, T d) __ultima_length_of(T, is_reciprocal, a, b, c, d)
__ultima_lengths(float, , f, false) __ultima_lengths(float, r, f, true)
__ultima_lengths(double, , , false) __ultima_lengths(double, r, , true)
inline float rhypotf(float a, float b) __ultima_length_of(float, true, a, b)
inline double rhypot(double a, double b) __ultima_length_of(double, true, a, b)

#pragma clang force_cuda_host_device end
