// The error and gamma functions.

// erf(x), for a size below a half.
INLINE Wide f64_erf_near_zero(Wide x) { return f64_times(x, POLYNOMIAL(f64_ERF, f64_square(x))); }

// erfc(|x|), for a size from a half.
SHARED Wide f64_erfc_of_size(Real x) {
    const Wide size = f64_unpack(clamp(fabs(x), 0.5, 28.0)), four = f64_scaled(TWO, 1);
    const Wide scaled = POLYNOMIAL(f64_ERFC, f64_over(f64_minus(size, four), f64_plus(size, four)));
    const Pair tail = f64_pair(0, f64_high_product(size.m, LOG2_E_LOW));
    const Pair in_base_two = f64_pair_sum(f64_full_product(size.m, LOG2_E_HIGH), tail);
    const Wide gaussian =
        f64_two_to(f64_fixed_product(f64_with_sign(size, SIGN), in_base_two, size.e + 1));
    return f64_over(f64_times(gaussian, scaled), f64_plus(f64_scaled(size, 1), ONE));
}

SHARED Real f64_erf(Real x) {
    const Wide far = f64_with_sign(f64_minus(ONE, f64_erfc_of_size(x)), SIGN_OF(x));
    return f64_result(f64_either(fabs(x) < 0.5, f64_erf_near_zero(f64_unpack(x)), far), x);
}

SHARED Real f64_erfc(Real x) {
    const Wide tail = f64_erfc_of_size(x), far = f64_either(signbit(x), f64_minus(TWO, tail), tail);
    return f64_result(
        f64_either(fabs(x) < 0.5, f64_minus(ONE, f64_erf_near_zero(f64_unpack(x))), far), x);
}

// 1 / gamma(1 + t) - 1, for t within a half of zero.
SHARED Wide f64_gamma_excess(Wide t) { return f64_times(t, POLYNOMIAL(f64_GAMMA, t)); }

// gamma(n + t), by the recurrence from gamma(1 + t).
SHARED Wide f64_gamma(Int n, Wide t, Wide excess) {
    const Int rises = n > 0, count = rises ? n - 1 : 1 - n;
    Wide product = ONE;
    for (int k = 0; ANY(count > k); k++) {
        const Wide factor = f64_plus(t, f64_from_int(rises ? (Int)(k + 1) : (Int)-k));
        product = f64_either(count > k, f64_times(product, factor), product);
    }
    const Wide inverse = f64_plus(excess, ONE);
    return f64_over(f64_either(rises, product, ONE),
                    f64_either(rises, inverse, f64_times(inverse, product)));
}

INLINE Wide f64_past_whole(Real x) { return f64_unpack(isfinite(x) ? x - rint(x) : 0); }

SHARED Real f64_tgamma(Real x) {
    // Beyond 190 every result is out of range, and only its sign is wanted.
    const Long whole = f64_to_long(x, TO_EVEN), most = 190 + (whole & 1),
               limited = MIN(whole, most);
    const Wide t = f64_past_whole(x);
    const Real result = f64_result(f64_gamma(INT(MAX(limited, -most)), t, f64_gamma_excess(t)), x);
    return x == 0 ? copysign(HUGE_VAL, x) : (x < 0) & (t.m == 0) ? NOT_A_NUMBER : result;
}

SHARED Real f64_lgamma(Real x) {
    const Int is_near = fabs(x) < 12, n = is_near ? INT(f64_to_long(x, TO_EVEN)) : 1;
    const Wide t = f64_past_whole(x), excess = f64_gamma_excess(t);
    const Wide gamma = f64_with_sign(f64_gamma(n, t, excess), 0);
    // gamma - 1 is formed without cancelling at the zeros, 1 and 2.
    const Wide lead = f64_minus(f64_either(n == 2, t, f64_from_int(0)), excess);
    const Wide past_one = f64_either((n == 1) | (n == 2), f64_over(lead, f64_plus(excess, ONE)),
                                     f64_minus(gamma, ONE));
    const Wide near = f64_logarithm(gamma, past_one);

    // Stirling's series, and for negative numbers the reflection formula.
    const Wide size = f64_size(x), inverse = f64_over(ONE, size), half_ = f64_scaled(ONE, -1);
    const Wide main = f64_times(f64_minus(size, half_), f64_minus(f64_logarithm(size, size), ONE));
    const Wide series = f64_times(inverse, POLYNOMIAL(f64_STIRLING, f64_square(inverse)));
    const Wide half_log_two_pi_over_e = f64_wide(0xd67f1c864beb4a69UL, -2, 0);
    const Wide far = f64_plus(main, f64_plus(series, half_log_two_pi_over_e));
    const Wide ratio =
        f64_over(PI, f64_times(size, f64_with_sign(f64_sine(f64_from_half_turns(x), 0), 0)));
    const Wide reflected = f64_minus(f64_logarithm(ratio, f64_minus(ratio, ONE)), far);

    const Wide value = f64_either(is_near, near, f64_either(signbit(x), reflected, far));
    const Real result = f64_result(f64_with_sign(value, value.m == 0 ? 0 : value.sign), x);
    return (t.m == 0) & ((x <= 0) | isinf(x)) ? HUGE_VAL : result;
}
