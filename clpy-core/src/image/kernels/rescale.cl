// Resamples the middle of three axes, from `extent` elements to `count`, by the table of `taps.cl`.

#pragma OPENCL FP_CONTRACT ON

#define STRIP (GROUP == 1 ? 4096 : 1)

KERNEL rescale(VIEW(T, image), global Out* out, global const Index* taps,
               global const Real* weights, long outer, long extent, long count, long inner,
               Real fill) {
    // Rows that are shorter than a vector are laid end to end, and each lane finds its own taps.
    const long width = GATHERS ? count * inner : inner, rows = GATHERS ? outer : outer * count;
    const long strips = pieces_of(width, STRIP);
    FOR_EACH(task, rows * strips) {
        long row = task;
        const long west = take_digit(&row, strips) * STRIP, east = min(west + STRIP, width);
        global Out* to = out + row * width;
#if !GATHERS
        const long j = take_digit(&row, count);
        Index at[TAPS];
        Real weight[TAPS];
        UNROLL for (int k = 0; k < TAPS; k++)
            at[k] = taps[k * count + j], weight[k] = weights[k * count + j];
#endif
        global const T* from = image + image_offset + row * extent * inner;
        for (long column = west; column < east; column += LANES) {
            Reals sum = 0;
            UNROLL for (int k = 0; k < TAPS; k++) {
#if GATHERS
                const Indices is_used = LANE_NUMBERS(Index) < (Index)(east - column);
                const Indices at = is_used ? LOAD(taps + k * width + column) : (Indices)0;
                Index places[LANES];
                T found[LANES];
                STORE(max(at, (Index)0), places);
                UNROLL for (int lane = 0; lane < LANES; lane++) found[lane] = from[places[lane]];
                const Reals read = CONVERT(Real, LOAD(found));
                const Reals values = CONVERT(Real, at) < 0 ? (Reals)fill : read;
                const Reals factor = LOAD(weights + k * width + column);
#else
                Reals values = fill;
                if (at[k] >= 0) values = CONVERT(Real, LOAD(from + at[k] * inner + column));
                const Reals factor = weight[k];
#endif
                sum = ORDER == 0 ? values : k == 0 ? values * factor : values * factor + sum;
            }
            STORE_SOME(Out, to + column, finished(sum), east - column)
        }
    }
}
