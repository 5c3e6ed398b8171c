// One pole `z` of the filter that turns samples into the coefficients of a spline, along the middle
// of three axes. It is a recursion forwards and one backwards. Their memory is shorter than `reach`
// elements, so a piece of a line starts that far out, and needs nothing from other pieces.

#pragma OPENCL FP_CONTRACT ON

typedef VECTOR(Real) Reals;

// `z`, and the terms of `short_line_terms`.
typedef struct {
    Real z, of_state, of_first, of_last, far_end;
} Pole;

// An element from each of `count` lines that lie `step` apart.
INLINE Reals across(global const T* from, long step, int count) {
    if (LANES == 1 || step == 1) return CONVERT(Real, LOAD(from));
    T found[LANES];
    UNROLL for (int lane = 0; lane < LANES; lane++) found[lane] = from[min(lane, count - 1) * step];
    return CONVERT(Real, LOAD(found));
}

#if LANES > 1
// Turns the LANES rows of a square into its columns. Both are pointers in terms of `j`.
#define TRANSPOSE(row, column)                                                       \
    {                                                                                \
        Reals rows[LANES], next[LANES];                                              \
        UNROLL for (int j = 0; j < LANES; j++) rows[j] = CONVERT(Real, LOAD(row));   \
        UNROLL for (int round = 1; round < LANES; round *= 2) {                      \
            UNROLL for (int j = 0; j < LANES / 2; j++) {                             \
                next[j] = (Reals)(rows[2 * j].even, rows[2 * j + 1].even);           \
                next[j + LANES / 2] = (Reals)(rows[2 * j].odd, rows[2 * j + 1].odd); \
            }                                                                        \
            UNROLL for (int j = 0; j < LANES; j++) rows[j] = next[j];                \
        }                                                                            \
        UNROLL for (int j = 0; j < LANES; j++) STORE(rows[j], column);               \
    }
#else
#define TRANSPOSE(row, column)
#endif

#if GROUP == 1
#define EACH_SAMPLE(k) for (int k = 0; k < length; k++)
#define BACKWARDS(k) for (int k = length - 1; k >= 0; k--)
#else
// Fixed indices keep a piece in registers.
#define EACH_SAMPLE(k) UNROLL for (int k = 0; k < PIECE; k++) if (k < length)
#define BACKWARDS(k) UNROLL for (int k = PIECE - 1; k >= 0; k--) if (k < length)
#endif

// A task takes one piece of LANES lines, which are adjacent if there are that many.
KERNEL prefilter(VIEW(T, image), global Real* out, long outer, long extent, long inner, long reach,
                 long mode, const Pole pole) {
    const bool adjacent = LANES == 1 || inner >= LANES;
    const long step = adjacent ? 1 : extent * inner, pieces = pieces_of(extent, PIECE);
    const long bundles = adjacent ? pieces_of(inner, LANES) : inner;
    const Real z = pole.z;
    FOR_EACH(task, (adjacent ? outer : pieces_of(outer, LANES)) * pieces * bundles) {
        long block = task;
        const long column = take_digit(&block, bundles) * (adjacent ? LANES : 1);
        const long first = take_digit(&block, pieces) * PIECE;
        block *= adjacent ? 1 : LANES;
        const int count = min(adjacent ? inner - column : outer - block, (long)LANES);
        const int length = min(extent - first, (long)PIECE);
        global const T* from = image + image_offset + block * extent * inner + column;
        global Real* to = out + (block * extent + first) * inner + column;
#define SAMPLE(index) across(from + folded(index, extent, mode) * inner, step, count)

        Reals before = 0, after = 0;
        for (long k = reach; k > 0; k--) {
            before = z * before + SAMPLE(first - k);
            after = z * after + SAMPLE(first + length - 1 + k);
        }
        if (pole.of_state != 0 && first == 0) {
            const Reals change = pole.of_state * before + pole.of_first * SAMPLE(0) +
                                 pole.of_last * SAMPLE(extent - 1);
            before += change, after += pole.far_end * change;
        }

        Real piece[PIECE][LANES] __attribute__((aligned(sizeof(Reals))));
        // Lines that are rows in memory go through registers as far as they make whole squares.
        const int turned = inner == 1 && count == LANES ? length / LANES * LANES : 0;
        if (adjacent) {
            EACH_SAMPLE(k) {
                PREFETCH(from + (first + k) * inner + 2 * LANES);
                STORE(across(from + (first + k) * inner, 1, count), piece[k]);
            }
        } else {
            for (int k = 0; k < turned; k += LANES)
                TRANSPOSE(from + j * step + first + k, piece[k + j])
            for (int lane = 0; lane < LANES; lane++)
                ONE_BY_ONE for (int k = turned; k < length; k++)
                    piece[k][lane] = from[min(lane, count - 1) * step + (first + k) * inner];
        }
        EACH_SAMPLE(k) STORE(before = z * before + LOAD(piece[k]), piece[k]);
        after = (1 - z) / (1 + z) * (z * before + after);
        BACKWARDS(k) STORE(after = z * after + (1 - z) * (1 - z) * LOAD(piece[k]), piece[k]);
        if (adjacent) {
            EACH_SAMPLE(k) { STORE_SOME(Real, to + k * inner, LOAD(piece[k]), count) }
        } else {
            for (int k = 0; k < turned; k += LANES) TRANSPOSE(piece[k + j], to + j * step + k)
            for (int lane = 0; lane < count; lane++)
                ONE_BY_ONE for (int k = turned; k < length; k++)
                    to[lane * step + k * inner] = piece[k][lane];
        }
    }
}
