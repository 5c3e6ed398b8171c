// Arithmetic in each rounding mode, such as `__fadd_rd`. OpenCL only rounds to nearest, so each finds
// the sign of that result's error exactly, and steps to the neighbour where the mode asks for it.
// On demand: _rn _rz _ru _rd
#pragma once
#pragma clang force_cuda_host_device begin

namespace __ultima {

enum class Mode { rn, rz, ru, rd };

// `error` has the sign of the exact result minus `nearest`.
template <Mode mode, class T> T directed(T nearest, T error) {
    bool up = error > 0 && (mode == Mode::ru || (mode == Mode::rz && nearest < 0));
    bool down = error < 0 && (mode == Mode::rd || (mode == Mode::rz && nearest > 0));
    return up || down ? nextafter(nearest, copysign(T(__builtin_inff()), error)) : nearest;
}

// The same for `nearest * 2^exponent`, which may overflow or be rounded again as a subnormal number.
template <Mode mode, class T> T scaled(T nearest, T error, int exponent) {
    T result = ldexp(nearest, exponent), lost = nearest - ldexp(result, -exponent);
    if (lost == 0) return directed<mode>(result, error);
    if (mode != Mode::rn) return directed<mode>(result, lost);
    T other = directed<Mode::rd>(directed<Mode::ru>(result, lost), lost);
    bool is_false_tie = ldexp(other, -exponent) - nearest == lost && error != 0 && (error > 0) == (lost > 0);
    return is_false_tie && isfinite(result) ? other : result;
}

template <class T> T sum_error(T a, T b, T sum) { return fabs(a) > fabs(b) ? b - (sum - a) : a - (sum - b); }
template <class T> bool is_ordinary(T x) { return isfinite(x) && x != 0; }

template <Mode mode, class T> T add(T a, T b) {
    // An exact zero is -0 when rounding down.
    T sum = mode == Mode::rd && a == -b ? (signbit(a) || signbit(b) ? -fabs(a - a) : T()) : a + b;
    return directed<mode>(sum, sum_error(a, b, sum));
}

template <Mode mode, class T> T multiply(T a, T b) {
    if (!is_ordinary(a) || !is_ordinary(b)) return a * b;
    int a_exponent, b_exponent;
    T x = frexp(a, &a_exponent), y = frexp(b, &b_exponent), product = x * y;
    return scaled<mode>(product, fma(x, y, -product), a_exponent + b_exponent);
}

// A device's division and root may be a few units off, so both are refined and then checked.
template <Mode mode, class T> T divide(T a, T b) {
    if (!is_ordinary(a) || !is_ordinary(b)) return a / b;
    int a_exponent, b_exponent;
    T x = frexp(b < 0 ? -a : a, &a_exponent), y = frexp(fabs(b), &b_exponent), guess = x / y;
    guess += fma(-guess, y, x) / y;
    T rest = fma(-guess, y, x), other = nextafter(guess, copysign(T(4), rest)), other_rest = fma(-other, y, x);
    bool is_closer = fabs(other_rest) < fabs(rest);
    return scaled<mode>(is_closer ? other : guess, is_closer ? other_rest : rest, a_exponent - b_exponent);
}

template <Mode mode, class T> T root(T a) {
    if (!is_ordinary(a) || a < 0) return sqrt(a);
    int exponent;
    T x = frexp(a, &exponent);
    if (exponent & 1) x *= 2;
    T guess = sqrt(x);
    guess += fma(-guess, guess, x) / (2 * guess);
    T above = nextafter(guess, T(2)), below = nextafter(guess, T(0));
    T nearest = fma(-guess, above, x) > 0 ? above : fma(-guess, below, x) <= 0 ? below : guess;
    return ldexp(directed<mode>(nearest, fma(-nearest, nearest, x)), exponent >> 1);
}

template <Mode mode, class T> T multiply_add(T a, T b, T c) {
    if (!is_ordinary(a) || !is_ordinary(b)) return add<mode>(multiply<mode>(a, b), c);
    if (!isfinite(c)) return c;
    if (c == 0) return multiply<mode>(a, b);
    int a_exponent, b_exponent, c_exponent;
    T x = frexp(a, &a_exponent), y = frexp(b, &b_exponent), z = frexp(c, &c_exponent);
    // A term that is this many bits below the other only matters by its sign.
    constexpr int far = sizeof(T) == 4 ? 56 : 114;
    int gap = c_exponent - a_exponent - b_exponent;
    if (gap > far) return directed<mode>(c, x * y);
    z = ldexp(z, max(gap, -far));
    T nearest = fma(x, y, z), product = x * y, low = fma(x, y, -product);
    if (nearest == 0) return add<mode>(product, z);
    T tail = z + low, sum = product + tail;
    T error = ((sum - nearest) + sum_error(product, tail, sum)) + sum_error(z, low, tail);
    return scaled<mode>(nearest, error, a_exponent + b_exponent);
}

}  // namespace __ultima

#define __ultima_refined(mode, T, f)                                                                    \
    inline T __##f##div_##mode(T a, T b) { return __ultima::divide<__ultima::Mode::mode>(a, b); }       \
    inline T __##f##rcp_##mode(T a) { return __##f##div_##mode(1, a); }                                 \
    inline T __##f##sqrt_##mode(T a) { return __ultima::root<__ultima::Mode::mode>(a); }
#define __ultima_directed(mode, T, f, fused)                                                            \
    inline T __##f##add_##mode(T a, T b) { return __ultima::add<__ultima::Mode::mode>(a, b); }          \
    inline T __##f##sub_##mode(T a, T b) { return __##f##add_##mode(a, -b); }                           \
    inline T __##f##mul_##mode(T a, T b) { return __ultima::multiply<__ultima::Mode::mode>(a, b); }     \
    inline T fused##_##mode(T a, T b, T c) { return __ultima::multiply_add<__ultima::Mode::mode>(a, b, c); } \
    __ultima_refined(mode, T, f)
// OpenCL C contracts only inside one expression, so these functions are never fused with their callers.
#define __ultima_rounded(T, f, fused)                                                                   \
    inline T __##f##add_rn(T a, T b) { return a + b; }                                                  \
    inline T __##f##sub_rn(T a, T b) { return a - b; }                                                  \
    inline T __##f##mul_rn(T a, T b) { return a * b; }                                                  \
    T fused##_rn(T, T, T) __opencl("fma");                                                              \
    __ultima_directed(rz, T, f, fused) __ultima_directed(ru, T, f, fused) __ultima_directed(rd, T, f, fused)
__ultima_rounded(float, f, __fmaf) __ultima_rounded(double, d, __fma)
__ultima_refined(rn, float, f)
// OpenCL requires these to be correctly rounded.
double __ddiv_rn(double, double) __opencl("($0 / $1)");
double __drcp_rn(double) __opencl("(1 / $0)");
double __dsqrt_rn(double) __opencl("sqrt");

// One step of Newton's method, on a residual that is exact to twice the precision.
inline float __frsqrt_rn(float a) {
    if (!__ultima::is_ordinary(a) || a < 0) return rsqrtf(a);
    int exponent;
    float x = frexpf(a, &exponent);
    if (exponent & 1) x *= 2;
    float guess = rsqrtf(x), square = guess * guess;
    float rest = fmaf(-x, fmaf(guess, guess, -square), fmaf(-x, square, 1));
    return ldexpf(fmaf(guess, fmaf(0.375f * rest, rest, 0.5f * rest), guess), -(exponent >> 1));
}

#define __fmaf_ieee_rn __fmaf_rn
#define __fmaf_ieee_rz __fmaf_rz
#define __fmaf_ieee_ru __fmaf_ru
#define __fmaf_ieee_rd __fmaf_rd

#pragma clang force_cuda_host_device end
