// Inclusive scans along the middle axis of an array of shape (rows, length, columns).
//
// The axis is cut into pieces. With `only_totals`, a kernel writes the total of each piece.
// Otherwise it writes the scan, and `carries` is the scan of those totals. `out` may be `x`, so
// a loop that is to be vectorised either reads or writes.

#define SCAN_PARAMETERS                                                           \
    long only_totals, long x_offset, long rows, long length, long columns, long piece, \
        global const In* x, global const State* carries, global State* out

// A work-item walks down STRIP adjacent columns.
KERNEL scan_alone(SCAN_PARAMETERS) {
    x += x_offset;
    const long pieces = pieces_of(length, piece), strips = pieces_of(columns, STRIP);
    FOR_EACH(task, rows * pieces * strips) {
        const long part = quotient(task, strips), column = (task - part * strips) * STRIP;
        const long row = quotient(part, pieces), start = (part - row * pieces) * piece;
        const int width = STRIP == 1 ? 1 : min(columns - column, (long)STRIP);
        const long first = (row * length + start) * columns + column;
        const long end = first + min(piece, length - start) * columns;

        State state[STRIP], carry[STRIP];
        for (int k = 0; k < width; k++) state[k] = load(x[first + k]);
        if (only_totals) {
            fold_strip(state, x + first, min(piece, length - start), columns, width);
            for (int k = 0; k < width; k++) out[part * columns + column + k] = state[k];
        } else if (start == 0) {
            for (int k = 0; k < width; k++) out[first + k] = state[k];
            for (long at = first + columns; at < end; at += columns) {
                for (int k = 0; k < width; k++) state[k] = combine(state[k], load(x[at + k]));
                for (int k = 0; k < width; k++) out[at + k] = state[k];
            }
        } else {
            // Kept apart from the running state, a large carry does not swallow small terms.
            for (int k = 0; k < width; k++) {
                carry[k] = carries[(part - 1) * columns + column + k];
                out[first + k] = combine(carry[k], state[k]);
            }
            for (long at = first + columns; at < end; at += columns) {
                for (int k = 0; k < width; k++) state[k] = combine(state[k], load(x[at + k]));
                for (int k = 0; k < width; k++) out[at + k] = combine(carry[k], state[k]);
            }
        }
    }
}

#if GROUP > 1
#define RUN 4

// A work-group walks along one piece of a single column.
KERNEL scan_together(SCAN_PARAMETERS) {
    local State shared[SLOTS];
    const long part = get_group_id(0), pieces = pieces_of(length, piece);
    const long row = part / pieces, start = part % pieces * piece;
    const long end = min(start + piece, length);
    x += x_offset + row * length;

    bool has_carry = !only_totals && start > 0;
    State carry = has_carry ? carries[part - 1] : (State)0;
    for (long tile = start; tile < end; tile += GROUP * RUN) {
        // What lies past the end repeats the last element, and reaches no result.
        const long first = tile + ITEM * RUN;
        State run[RUN];
        UNROLL for (int k = 0; k < RUN; k++) {
            const State element = load(x[min(first + k, end - 1)]);
            run[k] = k == 0 ? element : combine(run[k - 1], element);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        group_scan(shared, run[RUN - 1]);

        State before = ITEM > 0 ? scanned(shared, ITEM - 1) : carry;
        if (ITEM > 0 && has_carry) before = combine(carry, before);
        UNROLL for (int k = 0; k < RUN; k++) {
            const State result = ITEM > 0 || has_carry ? combine(before, run[k]) : run[k];
            if (only_totals && first + k == end - 1) out[part] = result;
            if (!only_totals && first + k < end) out[row * length + first + k] = result;
        }
        const State total = scanned(shared, GROUP - 1);
        carry = has_carry ? combine(carry, total) : total;
        has_carry = true;
    }
}
#endif
