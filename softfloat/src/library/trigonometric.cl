// Circular functions and their inverses.

// In quarter turns: a whole number, and a rest of at most a half.
typedef struct { Int quarters; Wide rest; } f64_Angle;

// From the bits after the point of a number of turns. A size below 2^-10 is `small` instead.
INLINE f64_Angle f64_angle(Pair turns, Wide size, Wide small) {
    const Pair rest = f64_pair(turns.high << 2 | turns.low >> 62, turns.low << 2);
    const Wide exact =
        f64_from_pair(f64_pair_negated(rest, SIGNED(rest.high) < 0), -1, rest.high & SIGN);
    const Int is_small = size.e < -10, quarters = INT((turns.high + (SIGN >> 2)) >> 62);
    const f64_Angle angle = {is_small ? 0 : quarters, f64_either(is_small, small, exact)};
    return angle;
}

// Multiplies by the 192 bits of 2 / pi that neither give whole turns nor are too small to matter
// (Payne and Hanek, 1983). No double is within 2^-62 of a multiple of pi / 2, so 64 bits remain.
INLINE f64_Angle f64_from_radians(Real x) {
    const Wide size = f64_size(x);
    const Int start = MAX(size.e + 10, 0), shift = start & 63;
    Word a = f64_TWO_OVER_PI[0], b = f64_TWO_OVER_PI[1], c = f64_TWO_OVER_PI[2],
         d = f64_TWO_OVER_PI[3];
    for (int word = 1; ANY(start >= 64 * word); word++) {
        const Int moves = start >= 64 * word;
        a = moves ? b : a, b = moves ? c : b, c = moves ? d : c,
        d = moves ? f64_TWO_OVER_PI[word + 3] : d;
    }
    a = a << shift | b >> 1 >> (63 - shift);
    b = b << shift | c >> 1 >> (63 - shift);
    c = c << shift | d >> 1 >> (63 - shift);
    const Word m = size.m >> 11;
    const Pair turns =
        f64_pair_sum(f64_full_product(m, b), f64_pair(m * a, f64_high_product(m, c)));
    return f64_angle(turns, size, f64_times(size, f64_wide(f64_TWO_OVER_PI[1], -1, 0)));
}

INLINE f64_Angle f64_from_half_turns(Real x) {
    const Wide size = f64_size(x);
    const Word turns = size.e < 0 ? size.m >> -size.e : size.e > 63 ? 0 : size.m << size.e;
    return f64_angle(f64_pair(turns, 0), size, f64_scaled(size, 1));
}

// The sine, `ahead` quarter turns further on. Its zeros are positive.
INLINE Wide f64_sine(f64_Angle angle, int ahead) {
    const Int quarters = angle.quarters + ahead, is_cosine = (quarters & 1) != 0;
    const Word square = f64_fraction(f64_square(angle.rest));
    const Word fourth = f64_high_product(square, square);
    Word odd = 0, even = 0;
    UNROLL for (int k = 0; k < sizeof(f64_SINE) / 8; k += 2) {
        odd = f64_high_product(odd, fourth) + BITS(is_cosine ? f64_COSINE[k] : f64_SINE[k]);
        even =
            f64_high_product(even, fourth) + BITS(is_cosine ? f64_COSINE[k + 1] : f64_SINE[k + 1]);
    }
    const Word sum = even - f64_high_product(odd, square);
    const Wide value = f64_times(f64_normal(sum, 1, 0), f64_either(is_cosine, ONE, angle.rest));
    return f64_with_sign(value, value.m == 0 ? 0 : value.sign ^ (WORD(quarters) << 62 & SIGN));
}

INLINE Wide f64_tangent(f64_Angle angle) {
    return f64_over(f64_sine(angle, 0), f64_sine(angle, 1));
}

INLINE Real f64_even(Wide value, Real x) { return isfinite(x) ? f64_pack(value) : NOT_A_NUMBER; }

INLINE Real f64_odd(Wide value, Real x) {
    return f64_even(f64_with_sign(value, value.sign ^ SIGN_OF(x)), x);
}

SHARED Real f64_sin(Real x) { return f64_odd(f64_sine(f64_from_radians(x), 0), x); }

SHARED Real f64_cos(Real x) { return f64_even(f64_sine(f64_from_radians(x), 1), x); }

SHARED Real f64_tan(Real x) { return f64_odd(f64_tangent(f64_from_radians(x)), x); }

SHARED Real f64_sinpi(Real x) { return f64_odd(f64_sine(f64_from_half_turns(x), 0), x); }

SHARED Real f64_cospi(Real x) { return f64_even(f64_sine(f64_from_half_turns(x), 1), x); }

SHARED Real f64_tanpi(Real x) { return f64_odd(f64_tangent(f64_from_half_turns(x)), x); }

INLINE Real f64_sincos(Real x) { return sin(x); }

INLINE Real f64_sincos_second(Real x) { return cos(x); }

// The angle of (x, y), as some eighths of a turn and an arctangent of at most tan(pi / 8).
SHARED Wide f64_direction(Wide y, Wide x) {
    const Int is_steep = f64_exceeds(y, x), is_back = x.sign != 0;
    const Wide small = f64_with_sign(f64_either(is_steep, x, y), 0);
    const Wide large = f64_with_sign(f64_either(is_steep, y, x), 0);
    const Int is_diagonal =
        f64_exceeds(small, f64_times(large, f64_wide(0xd413cccfUL << 32, -2, 0)));
    const Wide t = f64_over(f64_either(is_diagonal, f64_minus(large, small), small),
                            f64_either(is_diagonal, f64_plus(large, small), large));
    Wide rest = f64_times(t, POLYNOMIAL(f64_ARCTANGENT, f64_square(t)));
    rest.sign = is_diagonal ^ is_steep ^ is_back ? SIGN : 0UL;
    const Word eighth = PI_BITS >> 2, ahead = is_diagonal ? eighth : is_steep ? 2 * eighth : 0;
    return f64_with_sign(f64_plus(f64_normal(is_back ? 4 * eighth - ahead : ahead, 1, 0), rest),
                         y.sign);
}

// With infinity far beyond every number.
INLINE Wide f64_unpack_far(Real x) {
    return f64_scaled(f64_unpack(x), isinf(x) ? (Int)4096 : (Int)0);
}

SHARED Real f64_atan2(Real y, Real x) {
    return f64_unless_nan(f64_pack(f64_direction(f64_unpack_far(y), f64_unpack_far(x))), y, x, 0);
}

INLINE Real f64_atan(Real x) { return atan2(x, 1.0); }

// The root of 1 - x^2.
INLINE Wide f64_other_side(Wide x) {
    return f64_root(f64_times(f64_minus(ONE, x), f64_plus(ONE, x)));
}

SHARED Real f64_asin(Real x) {
    const Wide side = f64_unpack(x);
    return fabs(x) <= 1 ? f64_pack(f64_direction(side, f64_other_side(side))) : NOT_A_NUMBER;
}

SHARED Real f64_acos(Real x) {
    const Wide side = f64_unpack(x);
    return fabs(x) <= 1 ? f64_pack(f64_direction(f64_other_side(side), side)) : NOT_A_NUMBER;
}
