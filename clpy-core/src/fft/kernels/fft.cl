// One stage of a transform: a work-group loads a tile of lines, transforms them in fast memory,
// and stores them. Lengths, radices and strides are arguments, so one build serves them all.

typedef struct {
    // `turn` is what a step along the axis adds to the line's number in the next stage.
    long extent, from, to, turn;
} Axis;

typedef struct {
    long source_offset, target_offset;
    Axis points, lines, outer[OUTER_AXES];
    long tiles;
    // The Vectors in each row of a tile.
    long width;
    // One in each byte.
    ulong radices;
    // 1 where real lines go in, and -1 where they come out.
    long untangles;
    long conjugates_source, conjugates_target;
    ulong scale_bits;
    // Where each part of `roots` starts. `coarse` is 0 in the last stage.
    long halves, coarse, fine, across;
} Stage;

#if GROUP == 1
#define FOR_EACH_TILE(tile, count) FOR_EACH(tile, count)
#else
#define FOR_EACH_TILE(tile, count) const long tile = get_group_id(0);
#endif

#define SIGN(conjugates) ((conjugates) ? (Real)-1 : (Real)1)

INLINE void load_tile(Near Vector* tile, global const Complex* from, int points, long step,
                      int lines, long stride, int width, Real sign) {
    // Where points are adjacent, a CPU transposes squares of them and a GPU reads along the line.
    const int blocks = step == 1 && lines == width * LANES ? points / LANES : 0;
    FOR_PAIRS(at, width, block, blocks) {
        Vector rows[LANES];
        UNROLL for (int k = 0; k < LANES; k++)
            rows[k] = load_adjacent(from + (at * LANES + k) * stride + block * LANES);
        transpose(rows);
        UNROLL for (int k = 0; k < LANES; k++)
            tile[(block * LANES + k) * width + at] = weighted(rows[k], 1, sign);
    }
    FOR_PAIRS(later, points - blocks * LANES, at, width) {
        const int point = blocks * LANES + later;
        const Vector v =
            gather(from + point * step + at * LANES * stride, stride, lines - at * LANES);
        tile[point * width + at] = weighted(v, 1, sign);
    }
}

INLINE void store_tile(Near const Vector* tile, global Complex* to, int points, long step,
                       int lines, long stride, int width, Real scale, Real sign) {
    const int blocks = step == 1 && lines == width * LANES ? points / LANES : 0;
    FOR_PAIRS(at, width, block, blocks) {
        Vector rows[LANES];
        UNROLL for (int k = 0; k < LANES; k++)
            rows[k] = weighted(tile[(block * LANES + k) * width + at], scale, scale * sign);
        transpose(rows);
        UNROLL for (int k = 0; k < LANES; k++)
            store_adjacent(to + (at * LANES + k) * stride + block * LANES, rows[k]);
    }
    FOR_PAIRS(later, points - blocks * LANES, at, width) {
        const int point = blocks * LANES + later;
        const Vector v = weighted(tile[point * width + at], scale, scale * sign);
        scatter(to + point * step + at * LANES * stride, stride, lines - at * LANES, v);
    }
}

// The first and last points of a real line's transform are real, whatever is stored there.
INLINE Vector real_part(Vector v) {
    v.odd = 0;
    return v;
}

INLINE void untangle_tile(Near Vector* tile, int points, int width, global const Complex* roots,
                          bool is_inverse) {
    FOR_PAIRS(k, points / 2 + 1, at, width) {
        Vector low = tile[k * width + at];
        Vector high = k == 0 && !is_inverse ? low : tile[(points - k) * width + at];
        if (k == 0 && is_inverse) low = real_part(low), high = real_part(high);
        const Complex root = roots[k];
        untangle(&low, &high, SPREAD(root));
        tile[k * width + at] = low;
        tile[(points - k) * width + at] = high;
    }
}

KERNEL fft(global const Complex* source, global Complex* target, global const Complex* roots,
           const Stage stage) {
    Near Vector first[TILE], second[TILE];
    const int points = stage.points.extent, most_lines = stage.width * LANES;
    const long strips = pieces_of(stage.lines.extent, most_lines);
    FOR_EACH_TILE(number, stage.tiles) {
        long left = quotient(number, strips);
        const long line = (number - left * strips) * most_lines;
        long from = stage.source_offset + line * stage.lines.from;
        long to = stage.target_offset + line * stage.lines.to, turn = line * stage.lines.turn;
        UNROLL for (int axis = 0; axis < OUTER_AXES; axis++) {
            const Axis outer = stage.outer[axis];
            const long next = quotient(left, outer.extent), index = left - next * outer.extent;
            from += index * outer.from, to += index * outer.to, turn += index * outer.turn;
            left = next;
        }
        const int lines = min(stage.lines.extent - line, (long)most_lines);
        const int width = (lines + LANES - 1) / LANES;

        Near Vector *tile = first, *spare = second;
        load_tile(tile, source + from, points + (stage.untangles < 0), stage.points.from, lines,
                  stage.lines.from, width, SIGN(stage.conjugates_source));
        SYNC();
        if (stage.untangles < 0) untangle_tile(tile, points, width, roots + stage.halves, true);
        SYNC();

        int rest = points, step = 1;
        for (ulong radices = stage.radices; radices; radices >>= 8) {
            const int radix = radices & 255;
            rest /= radix;
            pass(tile, spare, radix, rest, step * width, roots, step);
            SYNC();
            Near Vector* const done = spare;
            spare = tile, tile = done, step *= radix;
        }

        if (stage.untangles > 0) untangle_tile(tile, points, width, roots + stage.halves, false);
        // A table of every root would be as large as the line, so each is a product of a few.
        FOR_PAIRS(point, stage.coarse ? points : 0, at, width) {
            const long power = point * (turn + at * LANES * stage.lines.turn);
            const Complex a = roots[stage.coarse + power / FINE_ROOTS];
            const Complex b = roots[stage.fine + (power & (FINE_ROOTS - 1))];
            const Complex root = a + (a * b.x + (Complex)(-a.y, a.x) * b.y);
            Vector v = turned(tile[point * width + at], root);
            if (LANES > 1 && stage.lines.turn)
                v += product(v, load_adjacent(roots + stage.across + point * LANES));
            tile[point * width + at] = v;
        }
        SYNC();
        store_tile(tile, target + to, points + (stage.untangles > 0), stage.points.to, lines,
                   stage.lines.to, width, REAL_FROM_BITS(stage.scale_bits),
                   SIGN(stage.conjugates_target));
    }
}

// Untangles real lines that take more than one stage. Lines are adjacent rows of `points`
// elements on the tangled side, and of one more on the other.
KERNEL fft_untangle(VIEW(Complex, source), global Complex* target, global const Complex* roots,
                    long lines, long points, long is_inverse) {
    const long pairs = points / 2 + 1, pieces = pieces_of(pairs, UNTANGLE_RUN);
    FOR_EACH(task, lines * pieces) {
        const long line = quotient(task, pieces), start = (task - line * pieces) * UNTANGLE_RUN;
        global const Complex* from = source + source_offset + line * (points + is_inverse);
        global Complex* to = target + line * (points + !is_inverse);
        const Real sign = SIGN(is_inverse);
        for (long k = start, count; k < start + UNTANGLE_RUN && k < pairs; k += count) {
            // The first pair is unlike the others, so it has a Vector to itself.
            count = k == 0 ? 1 : min(min(pairs, start + UNTANGLE_RUN) - k, (long)LANES);
            Vector low = weighted(gather(from + k, 1, count), 1, sign), high = low;
            if (k > 0 || is_inverse) high = weighted(gather(from + points - k, -1, count), 1, sign);
            if (k == 0 && is_inverse) low = real_part(low), high = real_part(high);
            untangle(&low, &high, gather(roots + k, 1, count));
            scatter(to + k, 1, count, weighted(low, 1, sign));
            if (k > 0 || !is_inverse) scatter(to + points - k, -1, count, weighted(high, 1, sign));
        }
    }
}
