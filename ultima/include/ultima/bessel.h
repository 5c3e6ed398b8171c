// Bessel functions of whole order, from recurrences and asymptotic series.
// On demand: j0 j1 jn y0 y1 yn bessel
#pragma once
#include <ultima/special.h>
#pragma clang force_cuda_host_device begin

namespace __ultima {

// From here on, the terms of the asymptotic series fall below the precision before they grow.
template <class T> constexpr T asymptotic_from = sizeof(T) == 4 ? 10 : 20;

// Each term of the asymptotic series of order 0 or 1, over the one before.
template <class T> T asymptotic_ratio(int order, int k, T x) { return T(4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k) / x; }

template <class T> struct Cylinder { T j, y; };

template <class T> Cylinder<T> hankel(int order, T x) {
    if (isinf(x)) return {0, 0};
    T p = 1, q = 0;
    for (int k = 2 * int(asymptotic_from<T>) - 2; k > 0; k--) {
        T ratio = asymptotic_ratio(order, k, x), turned = p * ratio;
        p = 1 - q * ratio, q = turned;
    }
    T plus = sin(x) + cos(x), minus = sin(x) - cos(x), scale = rsqrt(x) / root_pi<T>;
    T j = (p * plus - q * minus) * scale, y = (p * minus + q * plus) * scale;
    return {order == 0 ? j : y, order == 0 ? y : -j};
}

// Miller's method: recur downward from any start, and normalise by J0 + 2 J2 + 2 J4 + ... = 1. Neumann's
// series give Y from the same values, for orders 0 and 1 only.
template <class T> Cylinder<T> miller(int order, T x) {
    T logarithm = log(x) - T(0.11593151565841244881), two_over_pi = T(0.63661977236758134308);
    if (x < T(0x1p-30f) || (x < 1 && order > 1000)) {
        T j = 1;
        for (int k = 1; k <= order && j != 0; k++) j *= x / (2 * k);
        return {j, order == 0 ? two_over_pi * logarithm : -two_over_pi / x};
    }
    float top = fmaxf(order, x);
    int pairs = (top + (sizeof(T) == 4 ? 7 * cbrtf(top) + 4 : 13 * cbrtf(top) + 6)) / 2 + 1;
    T even = 1, odd = 0, wanted = 0, sum = 0, series = 0;
    for (int k = pairs; k > 0; k--) {
        T lower_odd = 4 * T(k) * even / x - odd;
        if (order == 2 * k || order == 2 * k - 1) wanted = order % 2 == 0 ? even : lower_odd;
        sum += 2 * even;
        series += (order == 0 ? -2 * even : lower_odd - odd) / (k % 2 == 0 ? k : -k);
        odd = lower_odd, even = (4 * T(k) - 2) * odd / x - even;
        while (fmax(fabs(even), fabs(odd)) > T(0x1p20f)) {
            constexpr T shrink = 0x1p-20f;
            even *= shrink, odd *= shrink, wanted *= shrink, sum *= shrink, series *= shrink;
        }
    }
    sum += even;
    T j = (order == 0 ? even : wanted) / sum;
    return {j, two_over_pi * (logarithm * j + (order == 0 ? series : series - even / x) / sum)};
}

template <class T> Cylinder<T> cylinder(int order, T x) { return x < asymptotic_from<T> ? miller(order, x) : hankel(order, x); }

// The upward recurrence is stable for Y, and for J while the order is below x.
template <class T> T raise_order(int order, T x, T zeroth, T first) {
    for (int k = 1; k < order && !isinf(first); k++) {
        T next = 2 * T(k) * first / x - zeroth;
        zeroth = first, first = next;
    }
    return order == 0 ? zeroth : first;
}

template <class T> T j0(T x) { return cylinder(0, fabs(x)).j; }
template <class T> T j1(T x) { return cylinder(1, fabs(x)).j * copysign(T(1), x); }
template <class T> T y0(T x) { return x < 0 ? T(__builtin_nanf("")) : cylinder(0, fabs(x)).y; }
template <class T> T y1(T x) { return x < 0 ? T(__builtin_nanf("")) : cylinder(1, fabs(x)).y; }
template <class T> T yn(int order, T x) { return order < 0 ? T(__builtin_nanf("")) : raise_order(order, x, y0(x), y1(x)); }

template <class T> T jn(int order, T x) {
    if (order < 0) return __builtin_nanf("");
    if (!(fabs(x) < fmax(T(order), asymptotic_from<T>))) return raise_order(order, x, j0(x), j1(x));
    return miller(order, fabs(x)).j * (order % 2 == 0 ? 1 : copysign(T(1), x));
}

// I of order 0 or 1, for x >= 0.
template <class T> T modified(int order, T x) {
    T sum = 1;
    if (x < asymptotic_from<T>) {
        for (int k = sizeof(T) == 4 ? 17 : 37; k > 0; k--) sum = 1 + sum * x * x / (4 * k * (k + order));
        return order == 0 ? sum : sum * x / 2;
    }
    for (int k = 2 * int(asymptotic_from<T>) - 2; k > 0; k--) sum = 1 - sum * asymptotic_ratio(order, k, x);
    T root = exp(x / 2);
    return isinf(root) ? root : root * (sum * rsqrt(2 * x) / root_pi<T>) * root;
}

template <class T> T cyl_bessel_i0(T x) { return modified(0, fabs(x)); }
template <class T> T cyl_bessel_i1(T x) { return copysign(modified(1, fabs(x)), x); }

}  // namespace __ultima

__ultima_special(j0) __ultima_special(j1) __ultima_special(y0) __ultima_special(y1)
__ultima_special(cyl_bessel_i0) __ultima_special(cyl_bessel_i1)

#define __ultima_any_order(name)                                                      \
    inline float name##f(int order, float x) { return __ultima::name(order, x); }     \
    inline float name(int order, float x) { return __ultima::name(order, x); }        \
    inline double name(int order, double x) { return __ultima::name(order, x); }
__ultima_any_order(jn) __ultima_any_order(yn)

#pragma clang force_cuda_host_device end
