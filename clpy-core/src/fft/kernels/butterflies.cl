// Forward transforms of a tile in local memory, by Stockham's passes, which need no reordering.

// Shares a rectangle of work within a group. On a GPU, neighbours differ in `inner`.
#if GROUP == 1
#define FOR_PAIRS(outer, outers, inner, inners)    \
    for (int outer = 0; outer < (outers); outer++) \
        for (int inner = 0; inner < (inners); inner++)
#else
#define FOR_PAIRS(outer, outers, inner, inners)                                          \
    for (int pair_ = ITEM, outer, inner; outer = small_quotient(pair_, inners),          \
             inner = pair_ - outer * (inners), pair_ < (outers) * (inners);              \
         pair_ += GROUP)

// Exact for the few thousand elements of a tile, and far quicker than an integer division.
INLINE int small_quotient(int dividend, int divisor) {
    return (int)((dividend + 0.5f) * (1.0f / divisor));
}
#endif

// One pass. `from` has the shape (radix, rest, run), and `to` has (rest, radix, run).
// `roots[k * step]` is the k-th power of the root of unity of order radix * rest.
#define PASS_PARAMETERS                                                                   \
    local const Vector* restrict from, local Vector* restrict to, const int radix, int rest, \
        int run, global const Complex* restrict roots, int step
#define TAKE(j) from[((j) * rest + place) * run + at]
#define GIVE(k, v) to[(place * radix + (k)) * run + at] = (k) ? turned(v, roots[place * (k) * step]) : v

INLINE void butterfly2(Vector* a, Vector* b) {
    const Vector sum = *a + *b;
    *b = *a - *b;
    *a = sum;
}

// Radices 2, 4 and 8, as layers of radix 2 in registers.
INLINE void even_pass(PASS_PARAMETERS) {
    const Real root_of_half = (Real)ROOT_OF_HALF;
    FOR_PAIRS(place, rest, at, run) {
        Vector v[8];
        UNROLL for (int j = 0; j < 8; j++) if (j < radix) v[j] = TAKE(j);
        if (radix == 8) {
            UNROLL for (int j = 0; j < 4; j++) butterfly2(v + j, v + j + 4);
            v[5] = (times_minus_i(v[5]) + v[5]) * root_of_half;
            v[6] = times_minus_i(v[6]);
            v[7] = (times_minus_i(v[7]) - v[7]) * root_of_half;
        }
        UNROLL for (int j = 0; j < 8; j += 4) if (j + 4 <= radix) {
            butterfly2(v + j, v + j + 2);
            butterfly2(v + j + 1, v + j + 3);
            v[j + 3] = times_minus_i(v[j + 3]);
        }
        UNROLL for (int j = 0; j < 8; j += 2) if (j < radix) butterfly2(v + j, v + j + 1);
        UNROLL for (int j = 0; j < 8; j++) if (j < radix) {
            const int bits_reversed = ((j & 1) * 4 + (j & 2) + j / 4) * radix / 8;
            GIVE(bits_reversed, v[j]);
        }
    }
}

// Outputs k and radix - k of an odd radix, which share their cosines and sines.
INLINE void odd_outputs(PASS_PARAMETERS, int place, int at, const int k) {
    Vector even = TAKE(0), odd = 0;
    for (int j = 1, power = k; 2 * j < radix; j++, power += power + k < radix ? k : k - radix) {
        const Vector a = TAKE(j), b = TAKE(radix - j);
        if (k == 0) {
            even += a + b;
        } else {
            const Complex root = roots[power * rest * step];
            even += (a + b) * root.x;
            odd += (a - b) * root.y;
        }
    }
    if (k == 0) {
        GIVE(0, even);
    } else {
        GIVE(k, even - times_minus_i(odd));
        GIVE(radix - k, even + times_minus_i(odd));
    }
}

// Radices 3, 5 and 7, unrolled.
INLINE void odd_pass(PASS_PARAMETERS) {
    FOR_PAIRS(place, rest, at, run) {
        UNROLL for (int k = 0; k < 4; k++)
            if (2 * k < radix) odd_outputs(from, to, radix, rest, run, roots, step, place, at, k);
    }
}

INLINE void any_odd_pass(PASS_PARAMETERS) {
    FOR_PAIRS(job, rest * (radix / 2 + 1), at, run) {
        odd_outputs(from, to, radix, rest, run, roots, step, job % rest, at, job / rest);
    }
}

INLINE void pass(PASS_PARAMETERS) {
#define WITH_RADIX(kind, radix) kind(from, to, radix, rest, run, roots, step); break
    switch (radix) {
        case 2: WITH_RADIX(even_pass, 2);
        case 3: WITH_RADIX(odd_pass, 3);
        case 4: WITH_RADIX(even_pass, 4);
        case 5: WITH_RADIX(odd_pass, 5);
        case 7: WITH_RADIX(odd_pass, 7);
        case 8: WITH_RADIX(even_pass, 8);
        default: WITH_RADIX(any_odd_pass, radix);
    }
}

// A real line of 2h points is transformed as h complex ones. This turns points k and h - k of that
// transform into twice those of the real line's. With conjugates on both sides, it also goes back.
// `root` is the k-th power of the root of order 2h.
INLINE void untangle(Vector* low, Vector* high, Vector root) {
    const Vector even = *low + conjugate(*high);
    const Vector odd = product(times_minus_i(*low - conjugate(*high)), root);
    *low = even + odd;
    *high = conjugate(even - odd);
}
