// Conversions, and rounding to whole numbers. `mode` is a constant wherever they are called.

INLINE Real f64_from_size(Word size, Word sign, int mode) {
    const Wide w = f64_normal(size, 63, sign);
    const Word m = f64_shortened(w.m, 1), increment = f64_increment(m >> 10 & 1, 0x3ff, sign, mode);
    return REAL(size == 0 ? 0 : ((WORD(w.e + 1022) << 52) + ((m + increment) >> 10)) | sign);
}

INLINE Real f64_from_ulong(Word x, int mode) { return f64_from_size(x, 0, mode); }

INLINE Real f64_from_long(Long x, int mode) {
    return f64_from_size(f64_magnitude(BITS(x)), BITS(x) & SIGN, mode);
}

// On bits, since a device may flush a subnormal float to zero.
INLINE Real f64_from_float(Single x) {
    const Word bits = CONVERT(Word, JOIN(as_uint, N)(x)), size = bits & 0x7fffffff;
    const Int field = MAX(INT(size >> 23), 1);
    const Wide w = f64_normal((size - (WORD(field - 1) << 23)) << 40, field - 127, 0);
    const Word widened = (WORD((field == 255 ? 1024 : w.e) + 1022) << 52) + (w.m >> 11);
    return REAL((size == 0 ? 0 : widened) | (bits << 32 & SIGN));
}

INLINE Single f64_to_float(Real x, int mode) {
    const Word special = (SIZE(x) >> 29 & 0x7fffffff) | (isnan(x) ? 0x400000UL : 0UL);
    const Word size = isfinite(x) ? f64_encode(f64_unpack(x), 23, 127, mode) : special;
    return JOIN(as_float, N)(CONVERT(JOIN(uint, N), size | SIGN_OF(x) >> 32));
}

INLINE Real f64_whole(Real x, int mode) {
    const Int e = FIELD(x) - 1023, point = MAX(e, 0);
    const Word dropped = (Word)(HIDDEN - 1) >> MIN(point, 52), sign = SIGN_OF(x);
    // From 1 to 2 the last bit is the exponent's, which is odd as the number is.
    const Word last_bit = BITS(x) >> (52 - MIN(point, 52)) & 1;
    const Word large = (BITS(x) + f64_increment(last_bit, dropped, sign, mode)) & ~dropped;
    // Below 1: whether it is a half or more, and whether anything follows.
    const Word halves = SIZE(x) > BITS((Real)0.5)    ? 3
                        : SIZE(x) == BITS((Real)0.5) ? 2
                                                     : MIN(SIZE(x), 1);
    const Real small = halves + f64_increment(0, 3, sign, mode) > 3 ? 1.0 : 0.0;
    return REAL(e < 0 ? BITS(small) | sign : large);
}

INLINE Real f64_rint(Real x) { return f64_whole(x, TO_EVEN); }

INLINE Real f64_trunc(Real x) { return f64_whole(x, TO_ZERO); }

INLINE Real f64_ceil(Real x) { return f64_whole(x, UP); }

INLINE Real f64_floor(Real x) { return f64_whole(x, DOWN); }

INLINE Real f64_round(Real x) { return f64_whole(x, TIES_AWAY); }

// Saturates, and gives 0 for NaN.
INLINE Word f64_whole_size(Real x, int mode) {
    const Real whole = mode == TO_ZERO ? x : f64_whole(x, mode);
    const Int e = FIELD(whole) - 1023;
    return (e < 0) | isnan(x) ? 0 : e > 63 ? ULONG_MAX : (BITS(whole) << 11 | SIGN) >> (63 - e);
}

INLINE Word f64_to_ulong(Real x, int mode) { return signbit(x) ? 0 : f64_whole_size(x, mode); }

INLINE Long f64_to_long(Real x, int mode) {
    const Word size = f64_whole_size(x, mode);
    return SIGNED(signbit(x) ? -MIN(size, SIGN) : MIN(size, SIGN - 1));
}
