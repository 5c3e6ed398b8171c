// The functions that OpenCL lacks: norms, and the relatives of the error function.
// On demand: erfcx erfinv erfcinv norm rcbrt rhypot
#pragma once
#pragma clang force_cuda_host_device begin

namespace __ultima {

template <class T> constexpr T root_pi = T(1.7724538509055160273);
template <class T> constexpr T root_half = T(0.70710678118654752440);

// The rounding error of the square would otherwise be multiplied by the square itself.
template <class T> T exp_square(T x) {
    T square = x * x, whole = exp(square);
    return isinf(whole) ? whole : fma(whole, fma(x, x, -square), whole);
}

template <class T> T erfcx(T x) {
    if (x < 8) return exp_square(x) * erfc(x);
    // Laplace's continued fraction.
    T fraction = x;
    for (int k = 12; k > 0; k--) fraction = x + T(k) / 2 / fraction;
    return 1 / root_pi<T> / fraction;
}

// For |y| <= 1/2: two terms of the series, and then Halley's method.
template <class T> T central_erfinv(T y) {
    T x = y * (root_pi<T> / 2);
    x *= 1 + x * x / 3;
    for (int step = 0; step < 2 && y != 0; step++) {
        T change = (erf(x) - y) * exp(x * x) * (root_pi<T> / 2);
        x -= change / (1 + x * change);
    }
    return x;
}

// For c < 1/2: Newton's method on log(erfc(x)), which is close to a parabola and cannot underflow.
template <class T> T tail_erfcinv(T c) {
    T target = -log(c);
    if (!isfinite(target)) return target;
    T x = sqrt(target - log(1 + T(2.5f) * target) / 2);
    for (int step = 0; step < (sizeof(T) == 4 ? 3 : 4); step++) {
        T scaled = erfcx(x);
        x += (log(scaled) + fma(-x, x, target)) * scaled * (root_pi<T> / 2);
    }
    return x;
}

template <class T> T erfinv(T y) { return fabs(y) <= T(0.5f) ? central_erfinv(y) : copysign(tail_erfcinv(1 - fabs(y)), y); }

template <class T> T erfcinv(T c) {
    if (c >= T(0.5f) && c <= T(1.5f)) return central_erfinv(1 - c);
    return copysign(tail_erfcinv(fmin(c, 2 - c)), 1 - c);
}

template <class T> T normcdfinv(T p) { return 0 - erfcinv(2 * p) * (2 * root_half<T>); }

template <class T> T normcdf(T x) {
    T z = -x * root_half<T>, result = erfc(z) / 2;
    // In the tail, the rounding error of z^2 is a relative error of the result.
    if (z > 1 && result > 0) {
        T square = z * z;
        result = fma(result, fma(z, z, -square) - fma(x / 2, x, -square), result);
    }
    return result;
}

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

#define __ultima_special(name)                                        \
    inline float name##f(float x) { return __ultima::name(x); }       \
    inline float name(float x) { return __ultima::name(x); }          \
    inline double name(double x) { return __ultima::name(x); }
__ultima_special(erfcx) __ultima_special(erfinv) __ultima_special(erfcinv) __ultima_special(normcdf)
__ultima_special(normcdfinv) __ultima_special(rcbrt)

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
