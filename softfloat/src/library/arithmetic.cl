// The operations that IEEE 754 rounds correctly.

INLINE Real f64_negate(Real x) { return REAL(BITS(x) ^ SIGN); }

// With its leading bit. A subnormal is a number whose exponent is 1 and whose leading bit is 0.
INLINE Word f64_significand(Word size) { return MIN(size, (size & (HIDDEN - 1)) | HIDDEN); }

BASIC Real f64_add(Real a, Real b) {
    const Word large = MAX(SIZE(a), SIZE(b)), small = MIN(SIZE(a), SIZE(b));
    const Word sign = (SIZE(a) < SIZE(b) ? BITS(b) : BITS(a)) & SIGN;
    const Int e = MAX(INT(large >> 52), 1), gap = e - MAX(INT(small >> 52), 1);
    // The leading bit is bit 61, with room for a carry above it.
    const Word x = f64_significand(large) << 9,
               y = f64_shortened(f64_significand(small) << 9, MIN(gap, 63));
    const Word sum = SIGNED(BITS(a) ^ BITS(b)) < 0 ? x - y : x + y;
    const Int shift = MIN(INT(clz(sum)) - 1, e);
    const Word m = sum << shift,
               size = (WORD(e - shift) << 52) + ((m + 0x1ff + (m >> 10 & 1)) >> 10);
    const Word result = (large < INFINITE ? MIN(size, INFINITE) : large) | sign;
    return REAL(sum != 0 ? result : large < INFINITE ? BITS(a) & BITS(b) & SIGN : INFINITE | QUIET);
}

INLINE Real f64_subtract(Real a, Real b) { return a + -b; }

// NaN where an operand is, or `is_invalid`.
INLINE Real f64_unless_nan(Real result, Real a, Real b, Int is_invalid) {
    const Word larger = SIZE(a) < SIZE(b) ? BITS(b) : BITS(a);
    return isunordered(a, b) | is_invalid ? REAL(larger | INFINITE | QUIET) : result;
}

SHARED Real f64_multiply_extremes(Real a, Real b) {
    const Wide x = f64_unpack(a), y = f64_unpack(b);
    const Wide product = f64_from_pair(f64_full_product(x.m, y.m), x.e + y.e + 1, x.sign ^ y.sign);
    const Int is_infinite = isinf(a) | isinf(b);
    const Real result = is_infinite ? REAL(INFINITE | product.sign) : f64_pack(product);
    return f64_unless_nan(result, a, b, is_infinite & (product.m == 0));
}

// Deals with zeros, and normal numbers whose product is normal.
BASIC Real f64_multiply(Real a, Real b) {
    const Word a_low = BITS(a) & LOW, a_high = (BITS(a) >> 32 & 0xfffff) | 0x100000;
    const Word b_low = BITS(b) & LOW, b_high = (BITS(b) >> 32 & 0xfffff) | 0x100000;
    const Word low = a_low * b_low, middle = a_high * b_low + a_low * b_high + (low >> 32);
    const Word top = (a_high * b_high << 21) + (middle >> 11);
    const Int carry = INT(top >> 62), e = FIELD(a) + FIELD(b) - 1024 + carry;
    const Word m = top << (carry ^ 1);
    const Word tie_breaker =
        ((middle & 0x7ff) | (low & LOW) | (m & 0x400)) == 0 ? 0x1ffUL : 0x200UL;
    const Word small = MIN(SIZE(a), SIZE(b)), large = MAX(SIZE(a), SIZE(b));
    const Int is_beyond = (small < HIDDEN) | (WORD(e) > 2045);
    if (RARELY((large >= INFINITE) | (is_beyond & (small != 0))))
        return f64_multiply_extremes(a, b);
    const Word size = small == 0 ? 0 : (WORD(e) << 52) + ((m + tie_breaker) >> 10);
    return REAL(size | ((BITS(a) ^ BITS(b)) & SIGN));
}

// `rest` has the sign of what `digits` lack, which is less than one. Any rounding of the
// result to 53 bits is then that of the exact value.
INLINE Word f64_corrected(Word digits, Word rest) {
    return (digits << 8) + (rest == 0 ? 0 : BITS(SIGNED(rest) >> 63) | 1);
}

SHARED Real f64_divide(Real a, Real b) {
    const Wide x = f64_unpack(a), y = f64_unpack(b);
    const Word digits = (f64_quotient(x.m, y.m) + 128) >> 8, sign = x.sign ^ y.sign;
    const Word m = f64_corrected(digits, (x.m << 44) - digits * (y.m >> 11));
    const Real finite = isinf(b) ? REAL(sign) : f64_pack(f64_normal(m, x.e - y.e, sign));
    const Int is_infinite = isinf(a) | (y.m == 0);
    const Real result = is_infinite ? REAL(sign | INFINITE) : finite;
    return f64_unless_nan(result, a, b, is_infinite & (SIZE(a) == SIZE(b)));
}

SHARED Real f64_sqrt(Real a) {
    const Wide x = f64_unpack(a);
    const Word radicand = f64_radicand(x), digits = (f64_fixed_root(radicand) + 128) >> 8;
    // The root is from 1 to 2, and no double's is subnormal or rounds up to 2.
    const Word m = f64_corrected(digits, (radicand << 46) - digits * digits);
    const Word size = (WORD((x.e >> 1) + 1022) << 52) + ((m + 0x200) >> 10);
    const Word special = (x.m == 0) | (BITS(a) == INFINITE) ? BITS(a) : BITS(a) | INFINITE | QUIET;
    return REAL(BITS(a) - 1 < INFINITE - 1 ? size : special);
}

SHARED Real f64_fma(Real a, Real b, Real c) {
    const Wide x = f64_unpack(a), y = f64_unpack(b), z = f64_unpack(c);
    // Both terms have their leading bit at 124 or 125, and 20 zeros at the end. So bits are lost
    // only from a term that is too small to cancel the other.
    const Int e = MAX(x.e + y.e, z.e);
    const Pair product = f64_pair_shortened(f64_full_product(x.m >> 1, y.m >> 1), e - x.e - y.e);
    const Pair addend = f64_pair_shortened(f64_pair(z.m >> 3, 0), e - z.e);
    const Word sign = x.sign ^ y.sign;
    const Pair sum = f64_pair_sum(product, f64_pair_negated(addend, sign != z.sign));
    Wide w =
        f64_from_pair(f64_pair_negated(sum, SIGNED(sum.high) < 0), e + 3, sign ^ (sum.high & SIGN));
    w.sign = w.m == 0 ? sign & z.sign : w.sign;
    const Real result = isfinite(c) ? f64_pack(w) : c;
    const Int is_special = !isfinite(a) | !isfinite(b);
    if (!RARELY(is_special)) return result;
    return is_special ? f64_multiply_extremes(a, b) + c : result;
}

INLINE Real f64_mad(Real a, Real b, Real c) { return a * b + c; }

INLINE Real f64_mix(Real a, Real b, Real share) { return a + (b - a) * share; }

INLINE Real f64_degrees(Real x) { return x * (180 / M_PI); }

INLINE Real f64_radians(Real x) { return x * (M_PI / 180); }

// The size of fmod(a, b), and the last bits of the quotient, by long division in 27-bit digits.
SHARED Pair f64_long_division(Real a, Real b) {
    const Wide x = f64_unpack(a), y = f64_unpack(b);
    const Word divisor = y.m >> 11, reciprocal = f64_reciprocal(y.m);
    const Int is_invalid = !isfinite(a) | (y.m == 0), is_done = is_invalid | (SIZE(a) < SIZE(b));
    Word rest = x.m >> 11, quotient = 0;
    Int left = is_done ? 0 : x.e - y.e;
    do {
        const Int step = MIN(left, 27);
        const Word digit = (rest >> 22 & LOW) * reciprocal >> (62 - step);
        rest = (rest << step) - digit * divisor;
        quotient = (quotient << step) + (rest < divisor ? digit : digit + 1);
        rest = rest < divisor ? rest : rest - divisor;
        left -= step;
    } while (ANY(left > 0));
    const Real size = is_done ? fabs(a) : f64_pack(f64_normal(rest, y.e + 11, 0));
    return f64_pair(BITS(f64_unless_nan(size, a, b, is_invalid)), is_done ? 0 : quotient);
}

INLINE Real f64_fmod(Real a, Real b) { return REAL(f64_long_division(a, b).high | SIGN_OF(a)); }

// The same for the nearest quotient.
SHARED Pair f64_nearest_division(Real a, Real b) {
    const Pair truncated = f64_long_division(a, b);
    const Real rest = REAL(truncated.high), lack = fabs(b) - rest;
    const Int goes_up = (lack < rest) | ((lack == rest) & ((truncated.low & 1) != 0));
    return f64_pair(BITS(goes_up ? -lack : rest), goes_up ? truncated.low + 1 : truncated.low);
}

INLINE Real f64_remainder(Real a, Real b) {
    return REAL(f64_nearest_division(a, b).high ^ SIGN_OF(a));
}

INLINE Real f64_remquo(Real a, Real b) { return remainder(a, b); }

INLINE Int32 f64_remquo_second(Real a, Real b) {
    const Int size = INT(f64_nearest_division(a, b).low & 127);
    return CONVERT(Int32, SIGN_OF(a) == SIGN_OF(b) ? size : -size);
}

SHARED Real f64_rsqrt(Real x) {
    const Real result =
        f64_result(f64_with_sign(f64_over(ONE, f64_root(f64_unpack(x))), SIGN_OF(x)), x);
    return x < 0 ? NOT_A_NUMBER : isinf(x) ? 0 : result;
}

SHARED Real f64_hypot(Real a, Real b) {
    const Wide squares = f64_plus(f64_square(f64_unpack(a)), f64_square(f64_unpack(b)));
    return isinf(a) | isinf(b) ? HUGE_VAL : f64_unless_nan(f64_pack(f64_root(squares)), a, b, 0);
}
