// Samples images of RANK axes at any places. Weights are found for LANES results at once.

// Results are visited in tiles, so that neighbours find their taps in the cache however the image
// is turned. A tile is ACROSS tasks by DOWN, and a task is STRIP results in a row.
#define DOWN (OUT_RANK == 1 ? 1 : GROUP == 1 ? 16 : 8)
#define ACROSS (GROUP == 1 ? 1 : 32)
#define STRIP (GROUP == 1 ? 256 : 1)

// The kinds of result: all its taps are inside, some are not, or it is just the constant.
#define INSIDE 0
#define AT_EDGE 1
#define BLANK 2

typedef struct {
    long images, extents[RANK], out_extents[OUT_RANK];
} Shapes;

// The place along an axis is `offset + Σ (index[k] + origin) * steps[k]`.
typedef struct {
    Place offset, origin, steps[OUT_RANK];
} Placement;

typedef struct {
    Placement axes[RANK];
} Affine;

#define FIND_TAPS(index)                                                                \
    Taps taps;                                                                          \
    UNROLL for (int axis = 0; axis < RANK; axis++) UNROLL for (int k = 0; k < TAPS; k++) \
        taps.at[axis][k] = (index) * strides[axis],                                     \
        taps.weights[axis][k] = lane_weights[axis][k][lane]

// Gives the pixels of the spline at the first `count` of `places`.
INLINE void evaluate(global const T* image, const Index extents[RANK], const Index strides[RANK],
                     const Places places[RANK], int count, int mode, Real fill, Real* results) {
    Indices first[RANK], corner = 0, kind = INSIDE;
    Reals weights[RANK][TAPS];
    UNROLL for (int axis = 0; axis < RANK; axis++) {
        first[axis] = locate(places[axis], extents[axis], mode, weights[axis]);
        const Indices outside = (first[axis] < 0) | (first[axis] >= extents[axis] - ORDER);
        corner += (outside ? (Indices)0 : first[axis]) * strides[axis];
        const Indices own = outside ? (Indices)AT_EDGE : (Indices)INSIDE;
        kind = max(kind, first[axis] == NO_TAP ? (Indices)BLANK : own);
    }
    Index firsts[RANK][LANES], corners[LANES], kinds[LANES];
    STORE(corner, corners);
    if (BLENDS_LANES && ANY(kind == INSIDE)) {
        STORE(blend_lanes(image, corners, strides, weights), results);
        if (ALL(kind == INSIDE)) return;
    } else if (ALL(kind == BLANK)) {
        UNROLL for (int k = 0; k < CHANNELS; k++) STORE((Reals)fill, results + k * LANES);
        return;
    }

    Real lane_weights[RANK][TAPS][LANES];
    STORE(kind, kinds);
    UNROLL for (int axis = 0; axis < RANK; axis++) {
        STORE(first[axis], firsts[axis]);
        UNROLL for (int k = 0; k < TAPS; k++) STORE(weights[axis][k], lane_weights[axis][k]);
    }
    ONE_BY_ONE for (int lane = 0; lane < count; lane++) {
        Real* result = results + lane * CHANNELS;
        if (kinds[lane] == INSIDE) {
            if (BLENDS_LANES) continue;
            FIND_TAPS(k);
            STORE_PIXEL(blend(image + corners[lane], &taps, false, fill), result);
        } else if (kinds[lane] == AT_EDGE) {
            FIND_TAPS(tapped(firsts[axis][lane] + k, extents[axis], mode));
            STORE_PIXEL(blend(image, &taps, true, fill), result);
        } else {
            STORE_PIXEL((Pixel)fill, result);
        }
    }
}

// With IS_LISTED, `listed` has a row of places for each axis, and there is one row of results.
// `padding` elements were added before each axis.
KERNEL warp(VIEW(T, images), global Out* out, const Shapes shapes,
#if IS_LISTED
            VIEW(Listed, listed),
#else
            const Affine affine,
#endif
            Place padding, long mode, Real fill) {
    Index extents[RANK], strides[RANK];
    long image_size = CHANNELS, rows = shapes.images;
    UNROLL for (int axis = LAST; axis >= 0; axis--)
        strides[axis] = image_size, image_size *= extents[axis] = shapes.extents[axis];
    UNROLL for (int axis = 0; axis < OUT_RANK - 1; axis++) rows *= shapes.out_extents[axis];
    const long width = shapes.out_extents[OUT_RANK - 1], tiles = pieces_of(width, ACROSS * STRIP);

    FOR_EACH(task, pieces_of(rows, DOWN) * tiles * (ACROSS * DOWN)) {
        long band = (ulong)task / (ACROSS * DOWN);
        const long west = (take_digit(&band, tiles) * ACROSS + (ulong)task % ACROSS) * STRIP;
        const long row = band * DOWN + (ulong)task / ACROSS % DOWN, east = min(west + STRIP, width);
        if (row >= rows || west >= width) continue;
        long index[OUT_RANK], image = row;
        UNROLL for (int k = OUT_RANK - 2; k >= 0; k--)
            index[k] = take_digit(&image, shapes.out_extents[k]);
#if !IS_LISTED
        Place starts[RANK];
        UNROLL for (int axis = 0; axis < RANK; axis++) {
            const Placement own = affine.axes[axis];
            starts[axis] = own.offset;
            UNROLL for (int k = 0; k < OUT_RANK - 1; k++)
                starts[axis] += ((Place)(Index)index[k] + own.origin) * own.steps[k];
        }
#endif
        for (long column = west; column < east; column += LANES) {
            Places places[RANK];
            UNROLL for (int axis = 0; axis < RANK; axis++) {
#if IS_LISTED
                places[axis] = CONVERT(Place, LOAD(listed + listed_offset + axis * width + column));
#else
                const Placement own = affine.axes[axis];
                const Places along = CONVERT(Place, (Index)column + LANE_NUMBERS(Index));
                places[axis] = starts[axis] + (along + own.origin) * own.steps[OUT_RANK - 1];
#endif
                places[axis] += padding;
            }
            const int count = LANES == 1 ? 1 : min(east - column, (long)LANES);
            Real results[LANES * CHANNELS + 3];
            global const T* from = images + images_offset + image * image_size;
            evaluate(from, extents, strides, places, count, mode, fill, results);
            UNROLL for (int k = 0; k < CHANNELS * LANES; k += LANES) {
                global Out* to = out + (row * width + column) * CHANNELS + k;
                STORE_SOME(Out, to, finished(LOAD(results + k)), count * CHANNELS - k)
            }
        }
    }
}
