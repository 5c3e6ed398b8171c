// Functions of a number's sign, exponent and fraction. All are exact.

INLINE Real f64_fabs(Real x) { return REAL(SIZE(x)); }

INLINE Real f64_copysign(Real size, Real sign) { return REAL(SIZE(size) | SIGN_OF(sign)); }

INLINE Real f64_nan(Word code) { return REAL((code & ~SIGN) | INFINITE | QUIET); }

INLINE Int f64_has_exponent(Real x) { return SIZE(x) - 1 < INFINITE - 1; }

INLINE Real f64_ldexp(Real x, Int32 power) {
    // Limited before it is widened: the other way round, Mesa loses the sign.
    const Int limited = CONVERT(Int, clamp(power, (Int32)-4096, (Int32)4096));
    return isfinite(x) ? f64_pack(f64_scaled(f64_unpack(x), limited)) : x;
}

INLINE Int32 f64_ilogb(Real x) {
    const Int special = isnan(x) ? (Int)FP_ILOGBNAN : isinf(x) ? (Int)INT_MAX : (Int)FP_ILOGB0;
    return CONVERT(Int32, f64_has_exponent(x) ? f64_unpack(x).e : special);
}

INLINE Real f64_logb(Real x) {
    return f64_has_exponent(x) ? CONVERT(Real, f64_unpack(x).e) : x == 0 ? -HUGE_VAL : fabs(x);
}

INLINE Real f64_frexp(Real x) {
    return f64_has_exponent(x) ? REAL((1021UL << 52) + (f64_unpack(x).m >> 11) + SIGN_OF(x)) : x;
}

INLINE Int32 f64_frexp_second(Real x) {
    return CONVERT(Int32, f64_has_exponent(x) ? f64_unpack(x).e + 1 : 0);
}

INLINE Real f64_modf(Real x) { return copysign(isinf(x) ? 0 : x - trunc(x), x); }

INLINE Real f64_modf_second(Real x) { return trunc(x); }

INLINE Real f64_fract(Real x) {
    const Real rest = x - floor(x);
    return isinf(x) | (x == 0) ? REAL(SIGN_OF(x)) : rest == 1 ? 1 - DBL_EPSILON / 2 : rest;
}

INLINE Real f64_fract_second(Real x) { return floor(x); }

INLINE Real f64_nextafter(Real x, Real goal) {
    const Word moved = (x < goal) ^ signbit(x) ? BITS(x) + 1 : BITS(x) - 1;
    return f64_unless_nan(x == goal ? goal : REAL(x == 0 ? SIGN_OF(goal) | 1 : moved), x, goal, 0);
}
