// A Vector holds LANES complex numbers, each from a different line: a SIMD register's worth on a
// CPU, and one on a GPU. Everything above this file is written once, on Vectors.

#pragma OPENCL FP_CONTRACT ON

#if LANES == 8
#define WIDTH 16
#define SWAPPED(v) (v).s1032547698badcfe
#define EVENS(a, b) (Vector)((a).s0145, (a).s89cd, (b).s0145, (b).s89cd)
#define ODDS(a, b) (Vector)((a).s2367, (a).sabef, (b).s2367, (b).sabef)
#define REVERSED(v) (v).sefcdab8967452301
#define SPREAD(z) (Vector)(z, z, z, z, z, z, z, z)
#elif LANES == 4
#define WIDTH 8
#define SWAPPED(v) (v).s10325476
#define EVENS(a, b) (Vector)((a).s0145, (b).s0145)
#define ODDS(a, b) (Vector)((a).s2367, (b).s2367)
#define REVERSED(v) (v).s67452301
#define SPREAD(z) (Vector)(z, z, z, z)
#elif LANES == 2
#define WIDTH 4
#define SWAPPED(v) (v).s1032
#define EVENS(a, b) (Vector)((a).lo, (b).lo)
#define ODDS(a, b) (Vector)((a).hi, (b).hi)
#define REVERSED(v) (v).s2301
#define SPREAD(z) (Vector)(z, z)
#else
#define WIDTH 2
#define SWAPPED(v) (v).s10
#define EVENS(a, b) (a)
#define ODDS(a, b) (b)
#define REVERSED(v) (v)
#define SPREAD(z) (z)
#endif

typedef JOIN(Real, WIDTH) Vector;
typedef union {
    Vector whole;
    Complex lanes[LANES];
} Lanes;

// Multiplies the real and the imaginary parts by a factor each.
INLINE Vector weighted(Vector v, Real real, Real imaginary) {
    const Complex weights = (Complex)(real, imaginary);
    return v * SPREAD(weights);
}

INLINE Vector conjugate(Vector v) { return weighted(v, 1, -1); }

INLINE Vector times_minus_i(Vector v) { return conjugate(SWAPPED(v)); }

INLINE Vector turned(Vector v, Complex root) {
    return v * root.x + weighted(SWAPPED(v), -root.y, root.y);
}

// Like `turned`, with a root for each lane.
INLINE Vector product(Vector v, Vector roots) {
    Vector real = roots, imaginary = roots;
    real.odd = roots.even;
    imaginary.even = -roots.odd;
    return v * real + SWAPPED(v) * imaginary;
}

INLINE Vector load_adjacent(global const Complex* from) {
    return JOIN(vload, WIDTH)(0, (global const Real*)from);
}

INLINE void store_adjacent(global Complex* to, Vector v) {
    JOIN(vstore, WIDTH)(v, 0, (global Real*)to);
}

// Only `count` lanes exist in memory. The others repeat the last.
INLINE Vector gather(global const Complex* from, long stride, int count) {
    if (LANES == 1 || (count >= LANES && stride == 1)) return load_adjacent(from);
    if (count >= LANES && stride == -1) return REVERSED(load_adjacent(from - (LANES - 1)));
    Lanes v;
    UNROLL for (int k = 0; k < LANES; k++) v.lanes[k] = from[(k < count ? k : count - 1) * stride];
    return v.whole;
}

INLINE void scatter(global Complex* to, long stride, int count, Vector v) {
    if (LANES == 1 || (count >= LANES && stride == 1)) {
        store_adjacent(to, v);
    } else if (count >= LANES && stride == -1) {
        store_adjacent(to - (LANES - 1), REVERSED(v));
    } else {
        const Lanes parts = {v};
        for (int k = 0; k < LANES && k < count; k++) to[k * stride] = parts.lanes[k];
    }
}

INLINE void transpose(Vector rows[LANES]) {
    UNROLL for (int round = 1; round < LANES; round *= 2) {
        Vector next[LANES];
        UNROLL for (int k = 0; k < LANES / 2; k++) {
            next[k] = EVENS(rows[2 * k], rows[2 * k + 1]);
            next[k + LANES / 2] = ODDS(rows[2 * k], rows[2 * k + 1]);
        }
        UNROLL for (int k = 0; k < LANES; k++) rows[k] = next[k];
    }
}
