// Numbers with 64 significant bits and no limit to their range, in which the functions work. An
// operation is within 2^-58, so a result of a few is still far better than half an ulp.

// m * 2^(e - 63). The top bit of m is set unless it is zero, and `sign` is SIGN or 0.
typedef struct { Word m; Int e; Word sign; } f64_Wide;

// 128 bits.
typedef struct { Word high, low; } f64_Pair;

INLINE Wide f64_wide(Word m, Int e, Word sign) {
    const Wide w = {m, e, sign};
    return w;
}

INLINE Pair f64_pair(Word high, Word low) {
    const Pair p = {high, low};
    return p;
}

INLINE Wide f64_normal(Word m, Int e, Word sign) {
    const Int shift = INT(clz(m));
    return f64_wide(m << shift, m == 0 ? NOWHERE : e - shift, sign);
}

// Infinity counts as 2^1024.
INLINE Wide f64_unpack(Real x) {
    const Int field = MAX(FIELD(x), 1);
    return f64_normal((SIZE(x) - (WORD(field - 1) << 52)) << 11, field - 1023, SIGN_OF(x));
}

// Not by a comparison: Mesa 22 finds no `int` below zero once it is widened.
INLINE Word f64_magnitude(Word bits) { return (bits ^ -(bits >> 63)) + (bits >> 63); }

// `bits` has a sign, and is in units of 2^(e - 63).
INLINE Wide f64_from_fixed(Word bits, Int e) {
    return f64_normal(f64_magnitude(bits), e, bits & SIGN);
}

// The bits after the point of a size below one.
INLINE Word f64_fraction(Wide w) { return w.m >> MIN(-1 - w.e, 63); }

// Shifts right by less than 64. The last bit is set if any that was set is lost.
INLINE Word f64_shortened(Word m, Int shift) {
    const Word kept = m >> shift;
    return kept << shift == m ? kept : kept | 1;
}

// What to add to a size so that clearing the bits of `dropped` rounds it.
INLINE Word f64_increment(Word last_bit, Word dropped, Word sign, int mode) {
    if (mode == TO_EVEN) return ((dropped >> 1) + last_bit) & dropped;
    if (mode == TIES_AWAY) return ((dropped >> 1) + 1) & dropped;
    if (mode == TO_ZERO) return 0;
    return sign == (mode == UP ? 0 : SIGN) ? dropped : 0;
}

// The size of `w` in the IEEE format with this many bits of fraction and this bias.
INLINE Word f64_encode(Wide w, int precision, int bias, int mode) {
    // The leading bit adds one to the exponent, and so may a carry out of the rounding.
    const Int field = w.e + (bias - 1), lacking = MAX(-field, 0),
              kept = MIN(field + lacking, 2 * bias);
    const Word m = f64_shortened(w.m, 1 + MIN(lacking, 62)), infinite = (2UL * bias + 1)
                                                                        << precision;
    const int spare = 62 - precision;
    const Word increment = f64_increment(m >> spare & 1, (1UL << spare) - 1, w.sign, mode);
    const Word size = (WORD(kept) << precision) + ((m + increment) >> spare);
    const Word most = mode == TO_EVEN ? infinite : increment == 0 ? infinite - 1 : infinite;
    return MIN(size, most);
}

INLINE Real f64_pack(Wide w) { return REAL(f64_encode(w, 52, 1023, TO_EVEN) | w.sign); }

// Packs the result of a function of `x`.
INLINE Real f64_result(Wide w, Real x) { return isnan(x) ? REAL(BITS(x) | QUIET) : f64_pack(w); }

INLINE Wide f64_either(Int condition, Wide yes, Wide no) {
    return f64_wide(condition ? yes.m : no.m, condition ? yes.e : no.e,
                    condition ? yes.sign : no.sign);
}

INLINE Wide f64_with_sign(Wide w, Word sign) { return f64_wide(w.m, w.e, sign); }

INLINE Wide f64_size(Real x) { return f64_with_sign(f64_unpack(x), 0); }

INLINE Wide f64_scaled(Wide w, Int power) { return f64_wide(w.m, w.e + power, w.sign); }

// Compares sizes.
INLINE Int f64_exceeds(Wide a, Wide b) { return (a.e > b.e) | ((a.e == b.e) & (a.m > b.m)); }

INLINE Wide f64_plus(Wide a, Wide b) {
    const Int is_swapped = f64_exceeds(b, a);
    const Wide large = f64_either(is_swapped, b, a), small = f64_either(is_swapped, a, b);
    const Word x = large.m >> 1, y = small.m >> 1 >> MIN(large.e - small.e, 63);
    return f64_normal(a.sign == b.sign ? x + y : x - y, large.e + 1, large.sign);
}

INLINE Wide f64_minus(Wide a, Wide b) { return f64_plus(a, f64_with_sign(b, b.sign ^ SIGN)); }

// The upper half of a product, less at most 2. Only 32-bit multiplications are quick everywhere.
INLINE Word f64_high_product(Word a, Word b) {
    return (a >> 32) * (b >> 32) + ((a >> 32) * (b & LOW) >> 32) + ((a & LOW) * (b >> 32) >> 32);
}

INLINE Pair f64_full_product(Word a, Word b) {
    const Word low = (a & LOW) * (b & LOW), one = (a >> 32) * (b & LOW) + (low >> 32);
    const Word other = (a & LOW) * (b >> 32) + (one & LOW);
    return f64_pair((a >> 32) * (b >> 32) + (one >> 32) + (other >> 32), other << 32 | (low & LOW));
}

INLINE Wide f64_times(Wide a, Wide b) {
    return f64_normal(f64_high_product(a.m, b.m), a.e + b.e + 1, a.sign ^ b.sign);
}

INLINE Wide f64_square(Wide w) { return f64_times(w, w); }

// 2^95 / b for b from 2^63, too small by at most one part in 2^30. It is one step of Newton's
// from a guess that is low however the device's division rounds.
INLINE Word f64_reciprocal(Word b) {
    const Word guess = BITS(WHOLE(0x1.ffffep45f / SINGLE((b | SIGN) >> 40))) << 9 & LOW;
    const Word lack = SIGN - guess * (b >> 32) - guess;
    return (guess + (guess * (lack >> 13 & LOW) >> 50)) & LOW;
}

// a / b * 2^63, less at most 40, as two digits of a long division.
INLINE Word f64_quotient(Word a, Word b) {
    const Word reciprocal = f64_reciprocal(b), first = (a >> 32) * reciprocal >> 32;
    const Word rest = (a >> 1) - first * (b >> 32) - (first * (b & LOW) >> 32);
    return (first << 32) + ((rest >> 3 & LOW) * reciprocal >> 28);
}

INLINE Wide f64_over(Wide a, Wide b) {
    return f64_normal(f64_quotient(a.m, b.m), a.e - b.e, a.sign ^ b.sign);
}

// The root of a number from 1 to 4, both in units of 2^-62. Each of two corrections adds 20 bits.
INLINE Word f64_fixed_root(Word a) {
    const Single top = SINGLE(a >> 40 | 1), inverse = rsqrt(top);
    const Long slope = WHOLE(inverse * 0x1p33f);
    const Word first = BITS(WHOLE(top * inverse * 0x1p11f)) & LOW;
    const Word second =
        (first << 18) + BITS((SIGNED(a - (first * first << 18)) >> 12) * slope >> 33);
    return (second << 22) + BITS((SIGNED((a << 18) - second * second) >> 8) * slope >> 33);
}

// `w` with an even exponent, for `f64_fixed_root`.
INLINE Word f64_radicand(Wide w) { return (w.m | SIGN) >> (~w.e & 1); }

INLINE Wide f64_root(Wide w) {
    return f64_normal(w.m == 0 ? 0 : f64_fixed_root(f64_radicand(w)), (w.e >> 1) + 1, 0);
}

// What `f64_high_product` gives too much, where `a` has a sign.
INLINE Word f64_owed(Word a, Word b) { return BITS(SIGNED(a) >> 63) & b; }

// Horner's rule on every other coefficient. The tests of their signs are made while compiling.
INLINE Word f64_alternate_terms(constant long* table, int first, int count, Word square) {
    Word sum = (ulong)table[first];
    bool may_be_negative = table[first] < 0;
    UNROLL for (int k = first + 2; k < count; k += 2) {
        sum = f64_high_product(sum, square) - (may_be_negative ? f64_owed(sum, square) : 0)
              + (ulong)table[k];
        may_be_negative |= table[k] < 0;
    }
    return sum;
}

// In units of 2^-62, at the fraction `t`, or at `-t` where `flip` is all ones. The even and the odd
// powers are summed apart, so that neither waits for the other.
INLINE Word f64_horner(constant long* table, int count, Word t, Word flip) {
    const Word square = f64_high_product(t, t);
    const Word even = f64_alternate_terms(table, ~count & 1, count, square);
    const Word odd = f64_alternate_terms(table, count & 1, count, square);
    return even + (((f64_high_product(odd, t) - f64_owed(odd, t)) ^ flip) - flip);
}

// The value must be positive.
INLINE Wide f64_polynomial(constant long* table, int count, Wide t) {
    return f64_normal(f64_horner(table, count, f64_fraction(t), -(t.sign >> 63)), 1, 0);
}

INLINE Pair f64_pair_sum(Pair a, Pair b) {
    const Word low = a.low + b.low, high = a.high + b.high;
    return f64_pair(low < b.low ? high + 1 : high, low);
}

INLINE Pair f64_pair_negated(Pair p, Int condition) {
    return f64_pair(condition ? (p.low == 0 ? -p.high : ~p.high) : p.high,
                    condition ? -p.low : p.low);
}

// Like `f64_shortened`, by any amount.
INLINE Pair f64_pair_shortened(Pair p, Int amount) {
    const Int is_far = amount > 63, shift = MIN(amount, 127) & 63;
    const Word high = is_far ? 0 : p.high,
               low = is_far ? (p.low == 0 ? p.high : p.high | 1) : p.low;
    return f64_pair(high >> shift, high << 1 << (63 - shift) | f64_shortened(low, shift));
}

// `p.high` is in units of 2^(e - 63). The last bit is set if any below it is.
INLINE Wide f64_from_pair(Pair p, Int e, Word sign) {
    const Int is_short = p.high == 0;
    const Word low = is_short ? 0 : p.low;
    Wide w = f64_normal(is_short ? p.low : p.high, is_short ? e - 64 : e, sign);
    const Int shift = (e - w.e) & 63;
    w.m |= low >> 1 >> (63 - shift);
    w.m = low << shift == 0 ? w.m : w.m | 1;
    return w;
}
