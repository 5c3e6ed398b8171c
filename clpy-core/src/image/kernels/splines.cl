// B-splines of degree ORDER: which elements count at a place, and how much.
// Places are of the type Place, weights and sums are Real, and results are Out.

#define TAPS (ORDER + 1)

// The two modes of `Extension` that move places. Their taps are mirrored.
#define CROPPED 5
#define JOINED 6

// The place of a result that is just the constant, and the first tap that it gets.
#define NOWHERE (-1024)
#define NO_TAP (NOWHERE - ORDER / 2)

typedef VECTOR(Place) Places;
typedef VECTOR(Real) Reals;
typedef VECTOR(Index) Indices;

// The place within one period that stands for `x`, which is outside the axis. The last gap of a
// mirrored axis is left to the taps, which decides a tie there as SciPy does.
INLINE Places within_period(Places x, Place extent, int mode) {
    const Place period = mode == WRAP     ? extent
                         : mode == JOINED ? extent - 1
                                          : 2 * (mode == MIRROR ? extent - 1 : extent);
    const Places rest = fabs(x) - period * floor(fabs(x) / period), back = period - rest;
    if (mode == MIRROR) return (x < 0 ? rest >= extent - 1 : rest >= extent) ? back : rest;
    if (mode != REFLECT) return x < 0 ? back : rest;
    return x < 0 ? (rest > extent ? back : rest - 1) : (rest >= extent ? back - 1 : rest);
}

// Places that are near the axis or NOWHERE, whatever `x` holds.
INLINE Places brought_near(Places x, Place extent, int mode) {
    const Places lowest = (Place)-TAPS, highest = extent + TAPS, nowhere = (Place)NOWHERE;
    if (ALL((x >= 0) & (x <= extent - 1))) return x;
    Places moved = nowhere;
    if (mode == CONSTANT || mode == NEAREST)
        moved = x < lowest ? lowest : x > highest ? highest : x;
    else if (mode != CROPPED)
        moved = extent == 1 ? x - x : within_period(x, extent, mode);
    moved = (moved >= lowest) & (moved <= highest) ? moved : nowhere;
    return (x >= 0) & (x <= extent - 1) ? x : moved;
}

// Returns the index of the first tap for each place, and gives the weights of all.
INLINE Indices locate(Places x, Index extent, int mode, Reals weights[TAPS]) {
    x = brought_near(x, (Place)extent, mode);
    const Places knot = floor(ORDER % 2 ? x : x + (Place)0.5f);
    const Reals t = CONVERT(Real, x - knot) + (Real)(ORDER % 2 ? 0.0f : 0.5f);
    // The recurrence of Cox and de Boor, with its divisions made first.
    int factorial = 1;
    UNROLL for (int degree = 2; degree <= ORDER; degree++) factorial *= degree;
    weights[0] = (Real)1 / (Real)factorial;
    UNROLL for (int degree = 1; degree <= ORDER; degree++) {
        weights[degree] = t * weights[degree - 1];
        UNROLL for (int k = degree - 1; k > 0; k--)
            weights[k] = (t + (Real)(degree - k)) * weights[k - 1] +
                         ((Real)(k + 1) - t) * weights[k];
        weights[0] = ((Real)1 - t) * weights[0];
    }
#if ORDER == 1
    // Whole numbers often blend to a tie, which the last bit of this decides.
    weights[1] = (Real)1 - weights[0];
#endif
    return CONVERT(Index, knot) - ORDER / 2;
}

// The element that a tap reads, or -1 for the constant.
INLINE long tapped(long index, long extent, int mode) {
    return folded(index, extent, mode > WRAP ? MIRROR : mode);
}

// Integers are rounded with ties away from zero, and saturate.
INLINE VECTOR(Out) finished(Reals x) {
#if ROUNDS
    x += copysign((Reals)(Real)0.5f, x);
    if (sizeof(Out) > 2) return JOIN(JOIN(convert_, VECTOR(Out)), _sat)(x);
    // Intel's runtime calls a slow routine for that.
    const int values = sizeof(Out) == 1 ? 1 << 8 : 1 << 16, least = (Out)-1 < 0 ? -values / 2 : 0;
    const Reals lowest = (Real)least, highest = (Real)(least + values - 1);
    return CONVERT(Out, CONVERT(int, x < lowest ? lowest : x > highest ? highest : x == x ? x : 0));
#else
    return CONVERT(Out, x);
#endif
}
