// The value of a spline of RANK axes, from ROWS rows of adjacent taps. Each element of the image
// has CHANNELS numbers, up to four, which share their weights.

#define LAST (RANK - 1)

#if CHANNELS == 1
typedef Real Pixel;
#define LOAD_PIXEL(from) (Real)*(from)
#define STORE_PIXEL(pixel, to) (*(to) = (pixel))
#else
typedef JOIN(Real, 4) Pixel;
#define LOAD_PIXEL(from) JOIN(convert_, JOIN(Real, 4))(vload4(0, from))
#define STORE_PIXEL(pixel, to) vstore4(pixel, 0, to)
#endif

// The taps of one result. Each is a distance from the image's start, or negative for the constant.
typedef struct {
    Index at[RANK][TAPS];
    Real weights[RANK][TAPS];
} Taps;

#define FOR_ROWS(row) _Pragma("unroll 16") for (int row = 0; row < ROWS; row++)

// Which tap along each axis but the last leads to a row.
INLINE void digits_of(int row, int digits[RANK]) {
    UNROLL for (int axis = LAST - 1; axis >= 0; axis--) digits[axis] = row % TAPS, row /= TAPS;
}

// Where the tap with these digits lies, or -1.
INLINE Index position_of(const Taps* taps, const int digits[RANK], bool at_edge) {
    Index position = 0;
    bool is_constant = false;
    UNROLL for (int axis = 0; axis < RANK; axis++) {
        position += taps->at[axis][digits[axis]];
        is_constant |= at_edge && taps->at[axis][digits[axis]] < 0;
    }
    return is_constant ? -1 : position;
}

INLINE Pixel read_tap(global const T* image, const Taps* taps, const int digits[RANK], bool at_edge,
                      Real fill) {
    const Index position = position_of(taps, digits, at_edge);
    return at_edge && position < 0 ? (Pixel)fill : LOAD_PIXEL(image + position);
}

// Every operation is SciPy's, in its order, so that integers come out the same.
#define RETURN_SUM(Type, tap, weights)                                          \
    Type sum = 0;                                                               \
    int digits[RANK];                                                           \
    FOR_ROWS(row) {                                                             \
        digits_of(row, digits);                                                 \
        UNROLL for (int k = 0; k < TAPS; k++) {                                 \
            digits[LAST] = k;                                                   \
            Type term = tap;                                                    \
            UNROLL for (int axis = 0; axis < (ORDER > 0 ? RANK : 0); axis++)    \
                term *= weights[axis][digits[axis]];                            \
            sum = row + k == 0 ? term : sum + term;                             \
        }                                                                       \
    }                                                                           \
    return sum

// With so few taps, it pays to collect each for all lanes.
#define BLENDS_LANES (ORDER < 2 && CHANNELS == 1)

INLINE Reals gather(global const T* image, const Index corners[LANES], const Index strides[RANK],
                    const int digits[RANK]) {
    T found[LANES];
    UNROLL for (int axis = 0; axis < RANK; axis++) image += digits[axis] * strides[axis];
    UNROLL for (int lane = 0; lane < LANES; lane++) found[lane] = image[corners[lane]];
    return CONVERT(Real, LOAD(found));
}

// For results whose taps, which start at `corners`, are all inside.
INLINE Reals blend_lanes(global const T* image, const Index corners[LANES],
                         const Index strides[RANK], Reals weights[RANK][TAPS]) {
    RETURN_SUM(Reals, gather(image, corners, strides, digits), weights);
}

#if ORDER < 2 || CHANNELS > 1
INLINE Pixel blend(global const T* image, const Taps* taps, bool at_edge, Real fill) {
    RETURN_SUM(Pixel, read_tap(image, taps, digits, at_edge, fill), taps->weights);
}
#else
#if ORDER < 4
#define ROW_WIDTH 4
#else
#define ROW_WIDTH 8
#endif

// A row of taps is a vector. The lanes past its end are never used.
#pragma OPENCL FP_CONTRACT ON
INLINE Real blend(global const T* image, const Taps* taps, bool at_edge, Real fill) {
    JOIN(Real, ROW_WIDTH) sums = 0, values;
    Real parts[ROW_WIDTH] = {0};
    int digits[RANK];
    FOR_ROWS(row) {
        digits_of(row, digits);
        Real weight = 1;
        UNROLL for (int axis = 0; axis < LAST; axis++) weight *= taps->weights[axis][digits[axis]];
        if (at_edge) {
            UNROLL for (int k = 0; k < TAPS; k++)
                digits[LAST] = k, parts[k] = read_tap(image, taps, digits, true, fill);
            values = JOIN(vload, ROW_WIDTH)(0, parts);
        } else {
            digits[LAST] = 0;
            values = JOIN(vload, ROW_WIDTH)(0, image + position_of(taps, digits, false));
        }
        sums = values * weight + sums;
    }
    JOIN(vstore, ROW_WIDTH)(sums, 0, parts);
    Real sum = parts[0] * taps->weights[LAST][0];
    UNROLL for (int k = 1; k < TAPS; k++) sum = parts[k] * taps->weights[LAST][k] + sum;
    return sum;
}
#pragma OPENCL FP_CONTRACT OFF
#endif
