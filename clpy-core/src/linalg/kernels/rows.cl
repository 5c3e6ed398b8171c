// Work on rows. A work-item takes a strip of adjacent columns, so neighbours need no barrier.

// Makes the exchanges `first..end` of `pivots`, except in the columns `first..first + spared`.
KERNEL exchange_rows(global T* a, const Stack stack, global const long* pivots, long first,
                     long end, long spared) {
    const long strips = pieces_of(stack.columns, EXCHANGE_STRIP);
    FOR_EACH(task, stack.count * strips) {
        const long matrix = quotient(task, strips);
        const long west = (task - matrix * strips) * EXCHANGE_STRIP;
        const long east = min(west + EXCHANGE_STRIP, stack.columns);
        for (long i = first; i < end; i++) {
            global T* x = a + AT(stack, matrix, i, 0);
            global T* y = a + AT(stack, matrix, pivots[matrix * stack.rows + i], 0);
            for (int side = 0; side < 2 && x != y; side++) {
                long j = side ? max(west, first + spared) : west;
                const long stop = side ? east : min(east, first);
                FOR_VECTORS(j, stop) {
                    const Vector moved = LOAD(x + j);
                    STORE(x + j, LOAD(y + j)), STORE(y + j, moved);
                }
                for (; j < stop; j++) {
                    const T moved = x[j];
                    x[j] = y[j], y[j] = moved;
                }
            }
        }
    }
}

// Replaces `b`, whose rows are adjacent elements, by its solution for the lower triangle of `t`,
// which has at most LEAF rows.
KERNEL substitute(global const T* t, const Stack triangle, global T* b, const Stack stack,
                  long is_unit) {
    const long strips = pieces_of(stack.columns, LANES);
    FOR_EACH(task, stack.count * strips) {
        const long matrix = quotient(task, strips), west = (task - matrix * strips) * LANES;
        const int width = min(stack.columns - west, (long)LANES);
        Lanes x[LEAF];
        // Buffers are padded, so a whole Vector can be read. Its spare lanes are never stored.
        for (int i = 0; i < stack.rows; i++) x[i].whole = LOAD(b + AT(stack, matrix, i, west));
        for (int i = 0; i < stack.rows; i++) {
            if (!is_unit) x[i].whole = divided(x[i].whole, t[AT(triangle, matrix, i, i)]);
            const Vector known = x[i].whole;
            for (int k = i + 1; k < stack.rows; k++)
                x[k].whole -= scaled(known, t[AT(triangle, matrix, k, i)]);
            global T* to = b + AT(stack, matrix, i, west);
            if (width == LANES) STORE(to, known);
            else for (int k = 0; k < width; k++) to[k] = x[i].lanes[k];
        }
    }
}
