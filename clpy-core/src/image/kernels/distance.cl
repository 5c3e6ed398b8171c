// One pass of the Euclidean distance transform, along the middle of three axes.
//
// Each element with a squared distance `h` stands for the parabola `h + ((x - its index) * spacing)²`,
// and a negative one for none. The results are the lower envelope of a line's parabolas.

// Whether the parabola in the middle lies above one of the others everywhere. The gaps between them
// are `a` and `b`.
INLINE bool is_hidden(Square before, Square middle, Square after, Square a, Square b) {
    return (a + b) * middle - b * before - a * after - a * b * (a + b) > 0;
}

// Each work-item keeps a stack of the indices on the envelope. On a GPU the stacks are interleaved.
// `nearest`, unless it is null, gets the index that gave each result: the lowest, where they tie.
KERNEL lower_envelope(VIEW(Square, squares), global Square* out, global Index* nearest,
                      global Index* stacks, long outer, long extent, long inner, Square spacing) {
    global Index* stack = stacks + get_global_id(0) * (GROUP == 1 ? extent : 1);
    const long level = GROUP == 1 ? 1 : min((long)get_global_size(0), outer * inner);
    FOR_EACH(line, outer * inner) {
        long block = line;
        const long column = take_digit(&block, inner), start = block * extent * inner + column;
        global const Square* heights = squares + squares_offset + start;
#define SITE(depth) stack[(depth) * level]
#define HEIGHT(site) heights[(site) * inner]
#define GAP(from, to) ((Square)((to) - (from)) * spacing)

        Index depth = 0;
        for (Index next = 0; next < extent; next++) {
            const Square height = HEIGHT(next);
            if (height < 0) continue;
            for (; depth >= 2; depth--) {
                const Index before = SITE(depth - 2), middle = SITE(depth - 1);
                if (!is_hidden(HEIGHT(before), HEIGHT(middle), height, GAP(before, middle), GAP(middle, next))) break;
            }
            SITE(depth++) = next;
        }
        Index site = depth > 0 ? SITE(0) : 0;
        for (Index x = 0, rival = 1; x < extent; x++) {
            Square least = depth > 0 ? HEIGHT(site) + GAP(x, site) * GAP(x, site) : -1;
            for (; rival < depth; rival++) {
                const Index other = SITE(rival);
                const Square square = HEIGHT(other) + GAP(x, other) * GAP(x, other);
                if (square >= least) break;
                least = square, site = other;
            }
            out[start + x * inner] = least;
            if (nearest) nearest[start + x * inner] = site;
        }
    }
}
