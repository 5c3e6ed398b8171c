// Forward transforms of a tile in fast memory, by Stockham's passes, which need no reordering.

#if GROUP == 1
#define Near private
#else
#define Near local
#endif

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
#define PASS_PARAMETERS                                                          \
    Near const Vector* from, Near Vector* to, const int radix, int rest, int run, \
        global const Complex* roots, int step
#define TAKE(j) from[((j) * rest + place) * run + at]
#define GIVE(k, v) \
    to[(place * radix + (k)) * run + at] = (k) ? turned(v, roots[place * (k) * step]) : v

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

// Any odd radix. Outputs k and radix - k share their cosines and sines, and a job makes four such
// pairs, which is all of them for radices up to 7.
INLINE void odd_pass(PASS_PARAMETERS) {
    const int jobs = radix / 8 + 1;
    FOR_PAIRS(job, rest * jobs, at, run) {
        const int place = job / jobs, first = (job - place * jobs) * 4;
        Vector even[4], odd[4];
        int powers[4];
        UNROLL for (int k = 0; k < 4; k++) even[k] = TAKE(0), odd[k] = 0, powers[k] = 0;
        for (int j = 1; 2 * j < radix; j++) {
            const Vector a = TAKE(j), b = TAKE(radix - j);
            UNROLL for (int k = 0; k < 4; k++) {
                powers[k] += first + k;
                powers[k] -= powers[k] < radix ? 0 : radix;
                const Complex root = roots[powers[k] * rest * step];
                even[k] += (a + b) * root.x;
                odd[k] += (a - b) * root.y;
            }
        }
        UNROLL for (int k = 0; k < 4; k++) {
            if (first + k == 0) {
                GIVE(0, even[0]);
            } else if (2 * (first + k) < radix) {
                GIVE(first + k, even[k] - times_minus_i(odd[k]));
                GIVE(radix - first - k, even[k] + times_minus_i(odd[k]));
            }
        }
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
        default: WITH_RADIX(odd_pass, radix);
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
