// Running sums of products, of LANES values of type T at a time.
//
// A tile of tallies must SETTLE after each step. TOTAL is also told where the operands lie, and how
// many lanes are of use.

typedef VECTOR(T) Vector;

#if !IN_SOFTWARE

typedef Vector Tally;

#define CLEAR(tally) ((tally) = 0)
#define ADD_PRODUCT(tally, x, y) ((tally) += (x) * (y))
#define SETTLE(tile, columns, step)
#define TOTAL(tally, a, a_step, b, b_step, steps, lanes) (tally)

#else

// Software float64 spends its time unpacking, normalising and rounding. So here a sum is an integer
// on the scale of its largest term, which keeps 58 bits or more, and is rounded once at the end.

typedef VECTOR(long) Long;

// A GPU's registers have 32 bits, but the parts of a CPU's vectors must be of one width.
#if LANES == 1
typedef int Int;
#define INT(x) ((int)(x))
#else
typedef Long Int;
#define INT(x) (x)
#endif

// The signed significand is `high * 2^23 + low`. The exponent is biased.
typedef struct { Int high, low, exponent; } Factor;

// It stands for `digits * 2^(exponent - SCALE)`.
typedef struct { Long digits; Int exponent; } Tally;

#define SCALE (2 * 1075 - 2 * 23 - 1)

// Exponents. A zero's products vanish even beside an empty tally's digits.
#define OF_ZERO (-16384)
#define OF_NO_TERMS (-4096)
// Infinities, NaN and subnormals. Even times zero, they put a tally above HIGHEST.
#define OF_UNUSUAL 32768
// Up to this one, no term or partial sum can have overflowed.
#define HIGHEST (SCALE + 1023 - 63)

#define CLEAR(tally) ((tally).digits = 0, (tally).exponent = OF_NO_TERMS)
// Compilers take an operand apart once for all its products.
#define ADD_PRODUCT(tally, x, y) ((tally) = with_product(tally, factor_of(x), factor_of(y)))
#define SETTLE(tile, columns, step)              \
    if ((step) % 8 == 0)                         \
        UNROLL for (int i_ = 0; i_ < ROWS; i_++) \
            UNROLL for (int j_ = 0; j_ < (columns); j_++) tile[i_][j_] = settled(tile[i_][j_])
#define TOTAL total_of

INLINE Factor factor_of(Vector x) {
    const Long bits = JOIN(as_, VECTOR(long))(x);
    const Long size = (bits & 0xfffffffffffffL) | 0x10000000000000L;
    const Long significand = bits < 0 ? -size : size;
    const Int field = INT(bits >> 52 & 0x7ff);
    const Int exponent = ((field + 1) & 0x7fe) == 0 ? (Int)OF_UNUSUAL : field;
    Factor factor;
    // Through 32 bits, so that compilers choose the narrow multiplication.
    factor.high = INT(CONVERT(long, CONVERT(int, significand >> 23)));
    factor.low = INT(significand & 0x7fffff);
    factor.exponent = (bits & LONG_MAX) == 0 ? (Int)OF_ZERO : exponent;
    return factor;
}

INLINE Tally with_product(Tally tally, Factor x, Factor y) {
    // The product of the low parts is less than the last bit.
    const Long crossed = (Long)x.high * y.low + (Long)x.low * y.high;
    const Long product = (Long)x.high * y.high + (crossed >> 23);
    const Int exponent = x.exponent + y.exponent, top = max(exponent, tally.exponent);
    const Long term = ((product >> min(top - exponent, (Int)63)) + 1) >> 1;
    tally.digits = (tally.digits >> min(top - tally.exponent, (Int)63)) + term;
    tally.exponent = top;
    return tally;
}

// Leaves the digits below 2^62, which is room for eight terms below 2^59.
INLINE Tally settled(Tally tally) {
    const Int carry = abs(tally.digits) >> 62 != 0 ? (Int)1 : (Int)0;
    tally.digits >>= carry, tally.exponent += carry;
    return tally;
}

// A sum that met anything unusual is done again, by ordinary arithmetic.
static __attribute__((noinline)) Vector total_of(
    Tally tally, global const T* a, long a_step, global const Vector* b, long b_step, long steps,
    int lanes
) {
    const Vector total = ldexp(CONVERT(T, tally.digits), CONVERT(int, tally.exponent - SCALE));
    if (!ANY((tally.exponent > HIGHEST) & (LANE_NUMBERS(long) < lanes))) return total;
    Vector plain = 0;
    for (long step = 0; step < steps; step++) plain += a[step * a_step] * b[step * b_step];
    return tally.exponent > HIGHEST ? plain : total;
}

#endif
