// One pass of the Euclidean distance transform, along the middle of three axes.
//
// An element with a squared distance `h` stands for the parabola `h + ((x - site) * spacing)²`,
// and a negative one for none. The results are the lower envelope of a line's parabolas.

typedef struct {
    Index site;
    Square height;
} Parabola;

INLINE Square value_at(Parabola parabola, Index x, Square spacing) {
    const Square gap = (Square)(x - parabola.site) * spacing;
    return parabola.height + gap * gap;
}

// Whether the parabola in the middle is everywhere above one of the others.
INLINE bool is_hidden(Parabola before, Parabola middle, Parabola after, Square spacing) {
    const Square a = (Square)(middle.site - before.site) * spacing;
    const Square b = (Square)(after.site - middle.site) * spacing;
    return (a + b) * middle.height - b * before.height - a * after.height - a * b * (a + b) > 0;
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
#define FETCH(to, depth) (to.site = SITE(depth), to.height = HEIGHT(to.site))

        // The top two of the stack are also kept at hand.
        Index depth = 0;
        Parabola top = {0, -1}, below = top;
        for (Index x = 0; x < extent; x++) {
            const Parabola next = {x, HEIGHT(x)};
            if (next.height < 0) continue;
            while (depth >= 2 && is_hidden(below, top, next, spacing)) {
                top = below;
                if (--depth >= 2) FETCH(below, depth - 2);
            }
            SITE(depth++) = x, below = top, top = next;
        }

        Parabola own = top, rival = top;
        if (depth >= 2) FETCH(own, 0), FETCH(rival, 1);
        for (Index x = 0, passed = 1; x < extent; x++) {
            while (passed < depth && value_at(rival, x, spacing) < value_at(own, x, spacing)) {
                own = rival;
                if (++passed < depth) FETCH(rival, passed);
            }
            out[start + x * inner] = depth > 0 ? value_at(own, x, spacing) : -1;
            if (nearest) nearest[start + x * inner] = own.site;
        }
    }
}
