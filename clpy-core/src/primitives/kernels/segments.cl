// Folds stretches of the middle axis of an array of shape (rows, length, columns). A stretch runs
// from one of `starts` to the next, and has at least one element.

#define SEGMENT_PARAMETERS                                                                \
    VIEW(In, x), VIEW(long, starts), global State* out, long rows, long length, long columns, \
        long segments, long block

#define OPEN_SEGMENT(part)                                                        \
    const long row = quotient(part, segments), segment = (part) - row * segments; \
    global const long* ends = starts + starts_offset + segment;                   \
    const long start = ends[0], end = max(start + 1, segment + 1 < segments ? ends[1] : length)

// A work-item walks down STRIP adjacent columns. Folding blocks first bounds the rounding error.
KERNEL fold_alone(SEGMENT_PARAMETERS) {
    const long strips = pieces_of(columns, STRIP);
    FOR_EACH(task, rows * segments * strips) {
        const long part = quotient(task, strips), column = (task - part * strips) * STRIP;
        OPEN_SEGMENT(part);
        const int width = STRIP == 1 ? 1 : min(columns - column, (long)STRIP);
        global const In* from = x + x_offset + row * length * columns + column;
        global State* to = out + part * columns + column;
        for (long first = start; first < end; first += block) {
            State state[STRIP];
            fold_strip(state, from + first * columns, min(block, end - first), columns, width);
            for (int k = 0; k < width; k++)
                to[k] = first == start ? state[k] : combine(to[k], state[k]);
        }
    }
}

#if GROUP > 1
// A work-group folds one stretch of a single column, in any order.
KERNEL fold_together(SEGMENT_PARAMETERS) {
    local State shared[SLOTS];
    OPEN_SEGMENT(get_group_id(0));
    x += x_offset + row * length;
    State state = load(x[min(start + ITEM, end - 1)]);
    for (long at = start + ITEM + GROUP; at < end; at += GROUP) state = combine(state, load(x[at]));
    group_scan(shared, state);
    if (ITEM == 0) out[get_group_id(0)] = scanned(shared, min(end - start, (long)GROUP) - 1);
}
#endif
