// Functions of x + iy, which return a complex class `C`. Branch cuts follow the sign of zero, as in C.
#pragma once
#pragma clang force_cuda_host_device begin

namespace __ultima {

// Beyond this, 1 is lost beside a square. The square itself still fits a float.
template <class T> constexpr T far_from_one = T(0x1p60f);
template <class T> constexpr T half_pi = T(1.5707963267948966192);
template <class T> constexpr T ln2 = T(0.6931471805599453094);

// Dividing through by the larger part of the divisor avoids its square. Named products are not
// contracted, so the result has the bits that dividing two arrays gives.
template <class C, class T> constexpr C quotient(T a, T b, T c, T d) {
    if constexpr (__is_integral(T)) {
        return {(a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d)};
    } else {
        if (d == 0) return {a / c, b / c};
        if ((c < 0 ? -c : c) >= (d < 0 ? -d : d)) {
            T ratio = d / c, ar = a * ratio, br = b * ratio, dr = d * ratio;
            return {(a + br) / (c + dr), (b - ar) / (c + dr)};
        }
        T ratio = c / d, ar = a * ratio, br = b * ratio, cr = c * ratio;
        return {(ar + b) / (d + cr), (br - a) / (d + cr)};
    }
}

template <class C, class T> C complex_sqrt(T x, T y) {
    if (isinf(y)) return C(fabs(y), y);
    if (x == 0 && y == 0) return C(0, y);
    // The scale keeps the sum from overflowing, and subnormal numbers from losing digits.
    T size = fmax(fabs(x), fabs(y)), root = size > 1 ? T(0.5f) : T(0x1p30f), scale = root * root;
    T large = sqrt((fabs(x) * scale + hypot(x * scale, y * scale)) / 2) / root, small = fabs(y) / (2 * large);
    return x >= 0 ? C(large, copysign(small, y)) : C(small, copysign(large, y));
}

// factor * e^x, which may be finite where e^x is not.
template <class T> T times_exp(T factor, T x) {
    if (factor == 0) return factor;
    T whole = exp(x);
    if (!isinf(whole)) return factor * whole;
    T root = exp(x / 4);
    return factor * root * root * root * root;
}

template <class C, class T> C complex_exp(T x, T y) {
    if (isinf(x) && !isfinite(y)) return x < 0 ? C(0, 0) : C(x, y - y);
    return C(times_exp(cos(y), x), times_exp(sin(y), x));
}

// x^2 + y^2 - 1 without cancellation, for x >= y >= 0 near the unit circle.
template <class T> T norm_minus_one(T x, T y) {
    T xx = x * x, yy = y * y, sum = xx + yy;
    return (sum - 1) + ((yy - (sum - xx)) + (fma(x, x, -xx) + fma(y, y, -yy)));
}

template <class T> T log_hypot(T x, T y) {
    T length = hypot(x, y);
    if (length > T(0.75f) && length < T(1.375f)) return log1p(norm_minus_one(fmax(fabs(x), fabs(y)), fmin(fabs(x), fabs(y)))) / 2;
    if (isinf(length)) return log(hypot(x / 2, y / 2)) + ln2<T>;
    if (length < T(0x1p-100f)) return log(hypot(x * T(0x1p60f), y * T(0x1p60f))) - 60 * ln2<T>;
    return log(length);
}

template <class C, class T> C complex_log(T x, T y) { return C(log_hypot(x, y), atan2(y, x)); }

// sinh(x) * odd + i cosh(x) * even.
template <class C, class T> C hyperbolic(T x, T odd, T even) {
    if (fabs(x) < 40) return C(x == 0 && isnan(odd) ? x : sinh(x) * odd, cosh(x) * even);
    if (isinf(x) && isnan(odd)) return C(fabs(x), odd);
    return C(times_exp((x < 0 ? -odd : odd) / 2, fabs(x)), times_exp(even / 2, fabs(x)));
}

template <class C, class T> C complex_sinh(T x, T y) { return hyperbolic<C>(x, cos(y), sin(y)); }

template <class C, class T> C complex_cosh(T x, T y) {
    if (isinf(x) && !isfinite(y)) return C(fabs(x), y - y);
    C swapped = hyperbolic<C>(x, sin(y), cos(y));
    return C(swapped.imag(), swapped.real());
}

// (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels.
template <class C, class T> C complex_tanh(T x, T y) {
    if (y == 0) return C(tanh(x), y);
    T cosine = cos(y), turn = sin(y) * cosine;
    if (isinf(x)) return C(copysign(T(1), x), copysign(T(0), turn));
    if (fabs(x) > 20 && isfinite(y)) return C(copysign(T(1), x), 4 * turn * exp(-2 * fabs(x)));
    T sine = sinh(x), scale = sine * sine + cosine * cosine;
    return C(x == 0 ? x : sine * cosh(x) / scale, turn / scale);
}

// The next two take the roots of the factors of z^2 +- 1 apart, so that nothing cancels.
template <class C, class T> C complex_asinh(T x, T y) {
    if (y == 0) return C(asinh(x), y);
    if (fmax(fabs(x), fabs(y)) > far_from_one<T>) return C(copysign(log_hypot(x, y) + ln2<T>, x), atan2(y, fabs(x)));
    C below = complex_sqrt<C>(1 - y, -x), above = complex_sqrt<C>(1 + y, x);
    return C(asinh(below.real() * above.imag() - below.imag() * above.real()),
             atan2(y, below.real() * above.real() - below.imag() * above.imag()));
}

template <class C, class T> C complex_acosh(T x, T y) {
    if (x == 0) return C(asinh(fabs(y)), copysign(half_pi<T>, y));
    if (fmax(fabs(x), fabs(y)) > far_from_one<T>) return C(log_hypot(x, y) + ln2<T>, atan2(y, x));
    C below = complex_sqrt<C>(x - 1, y), above = complex_sqrt<C>(x + 1, y);
    return C(asinh(below.real() * above.real() + below.imag() * above.imag()), 2 * atan2(below.imag(), above.real()));
}

// (log(1 + z) - log(1 - z)) / 2, for |x|.
template <class C, class T> C complex_atanh(T x, T y) {
    if (x == 0) return C(x, atan(y));
    if (isnan(x) && !isinf(y)) return C(x, x);
    T a = fabs(x), b = fabs(y), length = hypot(a / 2, b / 2), gap = hypot(1 - a, b);
    if (length > far_from_one<T>) {
        return C(isinf(length) ? copysign(T(0), x) : x / 4 / length / length, isnan(y) ? y : copysign(half_pi<T>, y));
    }
    T real = gap < T(0.25f) ? (log_hypot(1 + a, b) - log(gap)) / 2 : log1p(4 * a / gap / gap) / 4;
    return C(copysign(real, x), atan2(2 * y, 0 - norm_minus_one(fmax(a, b), fmin(a, b))) / 2);
}

}  // namespace __ultima

#pragma clang force_cuda_host_device end
