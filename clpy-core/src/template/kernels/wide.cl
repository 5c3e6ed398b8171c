// Code that is written once for LANES values: a SIMD register's worth on a CPU, and one on a GPU.

#if LANES == 1
#define VECTOR(Type) Type
#define LOAD(from) (*(from))
#define STORE(values, to) (*(to) = (values))
#define ANY(truth) (truth)
#define ALL(truth) (truth)
#define ONE_BY_ONE
#else
#define VECTOR(Type) JOIN(Type, LANES)
#define LOAD(from) VECTOR(vload)(0, from)
#define STORE(values, to) VECTOR(vstore)(values, 0, to)
#define ANY(truth) any(truth)
#define ALL(truth) all(truth)
// Keeps a loop over lanes as it is. Compilers vectorise such loops, and do it badly.
#define ONE_BY_ONE _Pragma("clang loop vectorize(disable) unroll(disable)")
#endif

#define CONVERT(Type, values) JOIN(convert_, VECTOR(Type))(values)

constant int COUNTING[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#define LANE_NUMBERS(Type) (LANES == 1 ? (VECTOR(Type))0 : CONVERT(Type, LOAD(COUNTING)))

// Buffers are padded, so whole vectors can be read at their ends. Only `count` lanes are written.
#define STORE_SOME(Type, to, values, count)                       \
    if (LANES == 1 || (count) >= LANES) {                         \
        STORE(values, to);                                        \
    } else {                                                      \
        Type lanes_[LANES];                                       \
        STORE(values, lanes_);                                    \
        ONE_BY_ONE for (int k_ = 0; k_ < (count); k_++) (to)[k_] = lanes_[k_]; \
    }

// Takes the last digit off a number. Dividing 64 bits is much slower, most of all on a GPU.
INLINE long take_digit(long* number, long base) {
    const long whole = *number;
    *number = (whole | base) >> 32 == 0 ? (uint)whole / (uint)base : (ulong)whole / (ulong)base;
    return whole - *number * base;
}
