// Operations on adjacent elements. A CPU takes them a Vector at a time.
//
// A caller that shares them with others takes every `step`-th element from `first`.

#define SHARED MEMBER, TEAM
#define ALONE 0, 1

#if PARTS > 2
#define LANES (IS_COMPLEX ? PARTS / 2 : PARTS)
typedef JOIN(Real, PARTS) Vector;
#define LOAD(from) JOIN(vload, PARTS)(0, (global const Real*)(from))
#define STORE(to, value) JOIN(vstore, PARTS)(value, 0, (global Real*)(to))
#define FOR_VECTORS(i, count) for (; i + LANES <= (count); i += LANES)
#else
#define LANES 1
typedef T Vector;
#define LOAD(from) (*(from))
#define STORE(to, value) (*(to) = (value))
#define FOR_VECTORS(i, count) while (false)
#endif

typedef union {
    Vector whole;
    T lanes[LANES];
} Lanes;

#if IS_COMPLEX
INLINE Vector times_i(Vector v) {
    Vector turned = v;
    turned.even = -v.odd;
    turned.odd = v.even;
    return turned;
}

INLINE Vector scaled(Vector v, T factor) { return v * factor.x + times_i(v) * factor.y; }

INLINE Vector divided(Vector v, T divisor) {
    Lanes parts = {v};
    for (int k = 0; k < LANES; k++) parts.lanes[k] = over(parts.lanes[k], divisor);
    return parts.whole;
}
#else
INLINE Vector times_i(Vector v) { return 0; }
INLINE Vector scaled(Vector v, T factor) { return v * factor; }
INLINE Vector divided(Vector v, T divisor) { return v / divisor; }
#endif

INLINE T sum_of_lanes(Vector v) {
    Lanes parts = {v};
    UNROLL for (int apart = LANES / 2; apart > 0; apart /= 2)
        UNROLL for (int k = 0; k < apart; k++) parts.lanes[k] += parts.lanes[k + apart];
    return parts.lanes[0];
}

INLINE void divide(global T* x, T divisor, long count, long first, int step) {
    long i = first;
    FOR_VECTORS(i, count) STORE(x + i, divided(LOAD(x + i), divisor));
    for (; i < count; i += step) x[i] = over(x[i], divisor);
}

INLINE void subtract_multiple(global T* y, global const T* x, T factor, long count, long first,
                              int step) {
    long i = first;
    FOR_VECTORS(i, count) STORE(y + i, LOAD(y + i) - scaled(LOAD(x + i), factor));
    for (; i < count; i += step) y[i] -= times(x[i], factor);
}

// Takes from `y` a multiple of each of `terms` columns, which are `pitch` apart.
INLINE void subtract_combination(global T* y, global const T* x, long pitch,
                                 global const T* factors, int terms, long count, long first,
                                 int step) {
    long i = first;
    // Each difference waits for the one before, so a CPU works on four at a time.
    for (; LANES > 1 && i + 4 * LANES <= count; i += 4 * LANES) {
        Vector left[4];
        UNROLL for (int v = 0; v < 4; v++) left[v] = LOAD(y + i + v * LANES);
        for (int k = 0; k < terms; k++)
            UNROLL for (int v = 0; v < 4; v++)
                left[v] -= scaled(LOAD(x + k * pitch + i + v * LANES), factors[k]);
        UNROLL for (int v = 0; v < 4; v++) STORE(y + i + v * LANES, left[v]);
    }
    for (; i < count; i += step) {
        T left = y[i];
        for (int k = 0; k < terms; k++) left -= times(x[k * pitch + i], factors[k]);
        y[i] = left;
    }
}

// The sum of conj(x) * y.
INLINE T inner_product(global const T* x, global const T* y, long count, long first, int step) {
    long i = first;
    T sum = 0;
    // Summing in blocks keeps the error of a long column small.
    while (LANES > 1 && i + LANES <= count) {
        Vector along = 0, across = 0;
        const long end = min(count, i + 256 * LANES);
        FOR_VECTORS(i, end) {
            along += LOAD(x + i) * LOAD(y + i);
            across += times_i(LOAD(x + i)) * LOAD(y + i);
        }
#if IS_COMPLEX
        const T real = sum_of_lanes(along), imaginary = sum_of_lanes(across);
        sum += (T)(real.x + real.y, imaginary.x + imaginary.y);
#else
        sum += sum_of_lanes(along);
#endif
    }
    for (; i < count; i += step) sum += times(conjugate(x[i]), y[i]);
    return sum;
}

INLINE Real largest_size(global const T* x, long count, long first, int step) {
    Real largest = 0;
    for (long i = first; i < count; i += step) {
        const Real size = larger(fabs(real_part(x[i])), fabs(imaginary_part(x[i])));
        if (!(size <= largest)) largest = larger(size, largest);
    }
    return largest;
}

// A power of two that brings `size` near to one, so that squares stay in range.
INLINE Real balancing_factor(Real size) {
    return size > 0 ? ldexp((Real)1, -clamp(ilogb(size), 2 - MAX_EXPONENT, MAX_EXPONENT - 2)) : 1;
}

INLINE void multiply(global T* x, Real factor, long count, long first, int step) {
    long i = first;
    FOR_VECTORS(i, count) STORE(x + i, LOAD(x + i) * factor);
    for (; i < count; i += step) x[i] *= factor;
}
