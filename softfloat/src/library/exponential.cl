// Powers, logarithms and hyperbolic functions, all by way of base 2.

// x times the 128 bits of `factor`, whose top one is worth 2^e, as a whole number and a fraction.
// A product that no exponent could reach is only kept large.
INLINE Pair f64_fixed_product(Wide x, Pair factor, Int e) {
    const Pair tail = f64_pair(0, f64_high_product(x.m, factor.low));
    const Pair size = f64_pair_sum(f64_full_product(x.m, factor.high), tail);
    return f64_pair_negated(f64_pair_shortened(size, MAX(62 - x.e - e, 36)), x.sign != 0);
}

// (2^f - 1) / f, in units of 2^-62.
INLINE Word f64_slope(Word f) { return f64_horner(f64_EXP2, sizeof(f64_EXP2) / 8, f, 0); }

INLINE Wide f64_two_to(Pair z) {
    return f64_normal((SIGN >> 1) + f64_high_product(f64_slope(z.low), z.low), INT(z.high) + 1, 0);
}

INLINE Pair f64_in_base_two(Wide x) {
    return f64_fixed_product(x, f64_pair(LOG2_E_HIGH, LOG2_E_LOW), 0);
}

SHARED Real f64_exp(Real x) { return f64_result(f64_two_to(f64_in_base_two(f64_unpack(x))), x); }

SHARED Real f64_exp2(Real x) {
    return f64_result(f64_two_to(f64_fixed_product(f64_unpack(x), f64_pair(SIGN, 0), 0)), x);
}

SHARED Real f64_exp10(Real x) {
    const Pair log2_10 = f64_pair(0xd49a784bcd1b8afeUL, 0x492bf6ff4dafdb4dUL);
    return f64_result(f64_two_to(f64_fixed_product(f64_unpack(x), log2_10, 1)), x);
}

// e^x - 1, for x from zero.
SHARED Wide f64_growth(Wide x) {
    const Pair z = f64_in_base_two(x);
    const Wide near =
        f64_times(f64_times(x, f64_wide(LOG2_E_HIGH, 0, 0)), f64_normal(f64_slope(z.low), 1, 0));
    return f64_either(z.high == 0, near, f64_minus(f64_two_to(z), ONE));
}

// 1 - e^-x, from e^x - 1.
INLINE Wide f64_decay(Wide growth) { return f64_over(growth, f64_plus(growth, ONE)); }

SHARED Real f64_expm1(Real x) {
    const Wide growth = f64_growth(f64_size(x));
    return f64_result(f64_with_sign(f64_either(signbit(x), f64_decay(growth), growth), SIGN_OF(x)),
                      x);
}

SHARED Real f64_sinh(Real x) {
    const Wide growth = f64_growth(f64_size(x)), twice = f64_plus(growth, f64_decay(growth));
    return f64_result(f64_wide(twice.m, twice.e - 1, SIGN_OF(x)), x);
}

SHARED Real f64_cosh(Real x) {
    const Wide power = f64_two_to(f64_in_base_two(f64_size(x)));
    return f64_result(f64_scaled(f64_plus(power, f64_over(ONE, power)), -1), x);
}

SHARED Real f64_tanh(Real x) {
    const Wide growth = f64_growth(f64_scaled(f64_size(x), 1));
    return f64_result(f64_with_sign(f64_over(growth, f64_plus(growth, TWO)), SIGN_OF(x)), x);
}

// A number as 2^octave * m, with m within a factor of the root of 2 from one. Then log(m) is
// 2 atanh(below / above), where those are m - 1 and m + 1.
typedef struct { Int octave; Wide below, above; } f64_Reduced;

INLINE f64_Reduced f64_reduced(Wide x) {
    const Int is_high = x.m > 0xb504f333f9de6484UL;
    const Word m = is_high ? x.m >> 2 : x.m >> 1, one = SIGN >> 1;
    const f64_Reduced parts = {is_high ? x.e + 1 : x.e, f64_from_fixed(m - one, 1),
                               f64_normal(m + one, 1, 0)};
    return parts;
}

INLINE Wide f64_from_int(Int n) { return f64_from_fixed(WORD(n), 63); }

INLINE Wide f64_log2_of_parts(f64_Reduced parts) {
    const Wide s = f64_over(parts.below, parts.above);
    const Wide rest = f64_times(f64_scaled(s, 1), POLYNOMIAL(f64_LOG2, f64_square(s)));
    return f64_plus(f64_from_int(parts.octave), rest);
}

// The natural logarithm, given x - 1 too, which is the more exact near one.
SHARED Wide f64_logarithm(Wide x, Wide excess) {
    f64_Reduced parts = f64_reduced(x);
    parts.below = f64_either(parts.octave == 0, excess, parts.below);
    return f64_times(f64_log2_of_parts(parts), LN_2);
}

INLINE Wide f64_log_after_one(Wide x) { return f64_logarithm(f64_plus(x, ONE), x); }

// The logarithm to base 2, times m * 2^(e - 63).
SHARED Real f64_scaled_log(Real x, ulong m, int e) {
    const Real result =
        f64_pack(f64_times(f64_log2_of_parts(f64_reduced(f64_unpack(x))), f64_wide(m, e, 0)));
    const Real special = x == 0 ? -HUGE_VAL : x < 0 ? NOT_A_NUMBER : x;
    return BITS(x) - 1 < INFINITE - 1 ? result : special;
}

INLINE Real f64_log(Real x) { return f64_scaled_log(x, 0xb17217f7d1cf79acUL, -1); }

INLINE Real f64_log2(Real x) { return f64_scaled_log(x, SIGN, 0); }

INLINE Real f64_log10(Real x) { return f64_scaled_log(x, 0x9a209a84fbcff799UL, -2); }

SHARED Real f64_log1p(Real x) {
    const Real result = f64_has_exponent(x) ? f64_pack(f64_log_after_one(f64_unpack(x))) : x;
    return x < -1 ? NOT_A_NUMBER : x == -1 ? -HUGE_VAL : result;
}

SHARED Real f64_asinh(Real x) {
    const Wide size = f64_size(x), square = f64_square(size);
    const Wide more = f64_over(square, f64_plus(f64_root(f64_plus(square, ONE)), ONE));
    return isfinite(x) ? copysign(f64_pack(f64_log_after_one(f64_plus(size, more))), x) : x;
}

SHARED Real f64_acosh(Real x) {
    const Wide excess = f64_minus(f64_unpack(x), ONE);
    const Wide more = f64_root(f64_times(excess, f64_plus(excess, TWO)));
    return x < 1         ? NOT_A_NUMBER
           : isfinite(x) ? fabs(f64_pack(f64_log_after_one(f64_plus(excess, more))))
                         : x;
}

SHARED Real f64_atanh(Real x) {
    const Wide size = f64_size(x), excess = f64_over(f64_scaled(size, 1), f64_minus(ONE, size));
    const Real inside = f64_pack(f64_scaled(f64_log_after_one(excess), -1));
    return copysign(fabs(x) < 1 ? inside : fabs(x) == 1 ? HUGE_VAL : NOT_A_NUMBER, x);
}

SHARED Real f64_cbrt(Real x) {
    const Wide w = f64_unpack(x);
    const Int third = ((w.e + 1077) * 21846 >> 16) - 359;
    const Wide logarithm = f64_log2_of_parts(f64_reduced(f64_scaled(w, -3 * third)));
    const Wide root = f64_two_to(f64_fixed_product(logarithm, f64_pair(ULONG_MAX / 3 * 2, 0), -2));
    return f64_has_exponent(x) ? f64_pack(f64_wide(root.m, root.e + third, w.sign)) : x;
}

// y log2(x) for a double x. A power can magnify the logarithm's error a thousandfold, so the
// series' first term is corrected by the exact rest of its division, to 70 bits.
INLINE Pair f64_times_log2(Wide y, Wide x) {
    const f64_Reduced parts = f64_reduced(x);
    const Word below = parts.below.m >> 11, above = parts.above.m >> 10;
    const Word guess = f64_high_product(f64_quotient(parts.below.m, parts.above.m), LOG2_E_HIGH);
    const Long rest =
        SIGNED(below * LOG2_E_HIGH + f64_high_product(below, LOG2_E_LOW) - guess * above);
    const Long correction = WHOLE(64 * SINGLE(rest >> 30) / SINGLE(above >> 30));
    const Word first = guess + BITS(correction >> 6);
    const Int e = parts.below.e - parts.above.e + 2;

    const Wide square = f64_square(f64_times(f64_normal(first, e - 1, 0), LN_2));
    const Wide others = f64_times(f64_scaled(square, 4), POLYNOMIAL(f64_ATANH, square));
    const Word low = f64_high_product(first, f64_fraction(others)) + BITS(correction & 63);

    // Limiting y keeps the two products from being cut to one size, and cancelling.
    y.e = parts.octave == 0 ? y.e : MIN(y.e, 13);
    const Wide octave = f64_from_int(parts.octave);
    const Pair within = f64_pair(first + (low >> 6), low << 58);
    return f64_pair_sum(
        f64_fixed_product(f64_with_sign(y, y.sign ^ octave.sign), f64_pair(octave.m, 0), octave.e),
        f64_fixed_product(f64_with_sign(y, y.sign ^ parts.below.sign), within, e));
}

SHARED Real f64_pow(Real x, Real y) {
    const Wide power = f64_unpack(y);
    // The bit for 1, and those below it.
    const Word last = power.e < 0 ? MIN(power.m, 1) : power.e > 63 ? 0 : power.m << power.e;
    const Real extreme = (x == 0) ^ signbit(y) ? 0 : HUGE_VAL;
    const Real size =
        f64_has_exponent(x) ? f64_pack(f64_two_to(f64_times_log2(power, f64_unpack(x)))) : extreme;
    const Real result = last == SIGN ? copysign(size, x) : size;
    const Int is_complex = signbit(x) & f64_has_exponent(x) & (last << 1 != 0);
    return (x == 1) | (y == 0) ? 1 : f64_unless_nan(result, x, y, is_complex);
}

INLINE Real f64_pown(Real x, Int32 n) { return pow(x, CONVERT(Real, n)); }
