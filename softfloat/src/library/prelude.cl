// The library's vocabulary, for LANES lanes. N is the ending of a vector's name.
//
// A condition is an Int, which is 1 for a scalar and -1 in a vector, so it is only ever combined
// by `!`, `&`, `|`, `^` and `?:`. Work is done for every lane, and then selected.

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

#define Real JOIN(double, N)
#define Single JOIN(float, N)
#define Word JOIN(ulong, N)
#define Long JOIN(long, N)
#define Int32 JOIN(int, N)
#define Wide f64_Wide
#define Pair f64_Pair

#define REAL(x) JOIN(as_double, N)(x)
#define BITS(x) JOIN(as_ulong, N)(x)
#define SIGNED(x) JOIN(as_long, N)(x)

// A GPU's registers have 32 bits, but a vector's conditions must be as wide as what they select.
#if LANES == 1
#define Int int
#define CONVERT(Type, x) ((Type)(x))
#define INT(x) ((int)(x))
#define WORD(x) ((ulong)(x))
#define ANY(condition) (condition)
#else
#define Int Long
#define CONVERT(Type, x) JOIN(convert_, Type)(x)
#define INT(x) SIGNED(x)
#define WORD(x) BITS(x)
#define ANY(condition) any(condition)
#endif

#define RARELY(condition) __builtin_expect(ANY(condition), 0)

// To and from float32, for first guesses. The integers are below 2^31.
#define SINGLE(x) CONVERT(Single, CONVERT(Int32, x))
#define WHOLE(x) CONVERT(Long, CONVERT(Int32, x))

#define INLINE static inline __attribute__((always_inline))
#define SHARED static __attribute__((noinline))
#define UNROLL _Pragma("unroll")

// A call costs a vector nothing that shows, and inlining makes a build several times as long.
#if LANES == 1
#define BASIC static
#else
#define BASIC SHARED
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define SIGN 0x8000000000000000UL
#define INFINITE 0x7ff0000000000000UL
#define QUIET 0x0008000000000000UL
#define HIDDEN 0x0010000000000000UL
#define LOW 0xffffffffUL
#define NOT_A_NUMBER ((double)NAN)

#define SIZE(x) (BITS(x) & ~SIGN)
#define SIGN_OF(x) (BITS(x) & SIGN)
#define FIELD(x) INT(SIZE(x) >> 52)

// Rounding modes.
#define TO_EVEN 0
#define TO_ZERO 1
#define UP 2
#define DOWN 3
#define TIES_AWAY 4

// The exponent of a Wide zero.
#define NOWHERE (-16384)

#define ONE f64_wide(SIGN, 0, 0)
#define TWO f64_wide(SIGN, 1, 0)
#define PI f64_wide(PI_BITS, 1, 0)
#define LN_2 f64_wide(0xb17217f7d1cf79acUL, -1, 0)
#define PI_BITS 0xc90fdaa22168c235UL
#define LOG2_E_HIGH 0xb8aa3b295c17f0bbUL
#define LOG2_E_LOW 0xbe87fed0691d3e89UL

// A table of `tables.cl` at a Wide between -1 and 1.
#define POLYNOMIAL(table, t) f64_polynomial(table, sizeof(table) / 8, t)
