// Samples images of RANK axes at any places. Places and weights are found for LANES results at
// once, and then each result is blended from its ROWS rows of adjacent taps.

// Results are visited in tiles, so that neighbours find their taps in the cache however the image
// is turned. A tile is ACROSS tasks by DOWN, and a task is STRIP results in a row.
#define DOWN (OUT_RANK == 1 ? 1 : GROUP == 1 ? 16 : 8)
#define ACROSS (GROUP == 1 ? 1 : 32)
#define STRIP (GROUP == 1 ? 256 : 1)

#define LAST (RANK - 1)
#define UNROLL_ROWS _Pragma("unroll 16")

// What stands for the position of a first tap where the taps are not all inside.
#define AT_EDGE -1
#define BLANK -2

typedef struct {
    long images, extents[RANK], out_extents[OUT_RANK];
} Shapes;

// The place along an axis is `offset + Σ (index[k] + origin) * steps[k]`.
typedef struct {
    struct {
        Place offset, origin, steps[OUT_RANK];
    } axes[RANK];
} Affine;

// The taps of one result. Each is a distance from the image's start, or negative for the constant.
typedef struct {
    Index at[RANK][TAPS];
    Real weights[RANK][TAPS];
} Taps;

// Which tap along each axis but the last leads to a row.
INLINE void row_taps(int row, int digits[RANK]) {
    UNROLL for (int axis = LAST - 1; axis >= 0; axis--) digits[axis] = row % TAPS, row /= TAPS;
}

// Declares the start of `row`, and whether it lies outside the image.
#define FIND_ROW(start, is_constant, digits)                    \
    int digits[RANK];                                           \
    row_taps(row, digits);                                      \
    global const T* start = image;                              \
    bool is_constant = false;                                   \
    UNROLL for (int axis = 0; axis < LAST; axis++) {            \
        start += taps->at[axis][digits[axis]];                  \
        is_constant |= at_edge && taps->at[axis][digits[axis]] < 0; \
    }

#define TAP(k) \
    (at_edge && (is_constant || taps->at[LAST][k] < 0) ? fill : (Real)start[taps->at[LAST][k]])

#if ORDER < 2
// Every operation is SciPy's, in its order, so that integers come out the same.
INLINE Real blend(global const T* image, const Taps* taps, bool at_edge, Real fill) {
    Real sum = 0;
    UNROLL_ROWS for (int row = 0; row < ROWS; row++) {
        FIND_ROW(start, is_constant, digits)
        UNROLL for (int k = 0; k < TAPS; k++) {
            Real term = TAP(k);
            UNROLL for (int axis = 0; axis < RANK; axis++)
                if (ORDER > 0) term *= taps->weights[axis][axis == LAST ? k : digits[axis]];
            sum = row + k == 0 ? term : sum + term;
        }
    }
    return sum;
}
#else
#if ORDER < 4
#define ROW_WIDTH 4
#else
#define ROW_WIDTH 8
#endif
typedef JOIN(Real, ROW_WIDTH) Row;

#pragma OPENCL FP_CONTRACT ON
INLINE Real blend(global const T* image, const Taps* taps, bool at_edge, Real fill) {
    Row sums = 0;
    Real parts[ROW_WIDTH] = {0};
    UNROLL_ROWS for (int row = 0; row < ROWS; row++) {
        FIND_ROW(start, is_constant, digits)
        Real weight = 1;
        UNROLL for (int axis = 0; axis < LAST; axis++) weight *= taps->weights[axis][digits[axis]];
        if (at_edge) UNROLL for (int k = 0; k < TAPS; k++) parts[k] = TAP(k);
        const Row values = at_edge ? JOIN(vload, ROW_WIDTH)(0, parts)
                                   : JOIN(vload, ROW_WIDTH)(0, start + taps->at[LAST][0]);
        sums = values * weight + sums;
    }
    JOIN(vstore, ROW_WIDTH)(sums, 0, parts);
    Real sum = parts[0] * taps->weights[LAST][0];
    UNROLL for (int k = 1; k < TAPS; k++) sum = parts[k] * taps->weights[LAST][k] + sum;
    return sum;
}
#pragma OPENCL FP_CONTRACT OFF
#endif

// The first `count` lanes of the spline at `places`.
INLINE Reals evaluate(global const T* image, const Index extents[RANK], const Index strides[RANK],
                      const Places places[RANK], int count, int mode, Real fill) {
    Index firsts[RANK][LANES], corners[LANES];
    Real weights[RANK][TAPS][LANES], results[LANES];
    Indices corner = 0, problem = 0;
    UNROLL for (int axis = 0; axis < RANK; axis++) {
        Reals found[TAPS];
        const Indices first = locate(places[axis], extents[axis], mode, found);
        STORE(first, firsts[axis]);
        UNROLL for (int k = 0; k < TAPS; k++) STORE(found[k], weights[axis][k]);
        const Indices outside = (first < 0) | (first >= extents[axis] - ORDER);
        corner += (outside ? (Indices)0 : first) * strides[axis];
        problem = min(problem, first == NO_TAP ? (Indices)BLANK : outside ? (Indices)AT_EDGE : (Indices)0);
    }
    if (ALL(problem == BLANK)) return fill;
    STORE(problem < 0 ? problem : corner, corners);

#define FIND_TAPS(position)                                                                  \
    Taps taps;                                                                               \
    UNROLL for (int axis = 0; axis < RANK; axis++) UNROLL for (int k = 0; k < TAPS; k++)     \
        taps.at[axis][k] = (position) * strides[axis], taps.weights[axis][k] = weights[axis][k][lane]

    for (int lane = 0; lane < count; lane++) {
        if (corners[lane] >= 0) {
            FIND_TAPS(k);
            results[lane] = blend(image + corners[lane], &taps, false, fill);
        } else if (corners[lane] == AT_EDGE) {
            FIND_TAPS(tapped(firsts[axis][lane] + k, extents[axis], mode));
            results[lane] = blend(image, &taps, true, fill);
        } else {
            results[lane] = fill;
        }
    }
    return LOAD(results);
}

// With IS_LISTED, `listed` has a row of places for each axis, and there is one row of results.
// `padding` elements were added before each axis.
KERNEL warp(VIEW(T, images), global Out* out, const Shapes shapes,
#if IS_LISTED
            VIEW(Listed, listed),
#else
            const Affine affine,
#endif
            long padding, long mode, Real fill) {
    Index extents[RANK], strides[RANK];
    long image_size = 1, rows = shapes.images;
    UNROLL for (int axis = LAST; axis >= 0; axis--)
        strides[axis] = image_size, image_size *= extents[axis] = shapes.extents[axis];
    UNROLL for (int axis = 0; axis < OUT_RANK - 1; axis++) rows *= shapes.out_extents[axis];
    const long width = shapes.out_extents[OUT_RANK - 1], tiles = pieces_of(width, ACROSS * STRIP);

    FOR_EACH(task, pieces_of(rows, DOWN) * tiles * (ACROSS * DOWN)) {
        long band = (ulong)task / (ACROSS * DOWN);
        const long west = (take_digit(&band, tiles) * ACROSS + (ulong)task % ACROSS) * STRIP;
        const long row = band * DOWN + (ulong)task / ACROSS % DOWN;
        if (row >= rows || west >= width) continue;
        long index[OUT_RANK], image = row;
        UNROLL for (int k = OUT_RANK - 2; k >= 0; k--) index[k] = take_digit(&image, shapes.out_extents[k]);
#if !IS_LISTED
        Place starts[RANK];
        UNROLL for (int axis = 0; axis < RANK; axis++) {
            starts[axis] = affine.axes[axis].offset;
            UNROLL for (int k = 0; k < OUT_RANK - 1; k++)
                starts[axis] += ((Place)index[k] + affine.axes[axis].origin) * affine.axes[axis].steps[k];
        }
#endif
        for (long column = west; column < min(west + STRIP, width); column += LANES) {
            Places places[RANK];
            UNROLL for (int axis = 0; axis < RANK; axis++) {
#if IS_LISTED
                places[axis] = CONVERT(Place, LOAD(listed + listed_offset + axis * width + column));
#else
                const Places along = (Place)column + LANE_NUMBERS(Place) + affine.axes[axis].origin;
                places[axis] = starts[axis] + along * affine.axes[axis].steps[OUT_RANK - 1];
#endif
                places[axis] += (Place)padding;
            }
            const int count = LANES == 1 ? 1 : min(width - column, (long)LANES);
            const Reals values = evaluate(images + images_offset + image * image_size, extents, strides,
                                          places, count, mode, fill);
            STORE_SOME(Out, out + row * width + column, finished(values), count)
        }
    }
}
