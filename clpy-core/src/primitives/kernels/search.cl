// Binary search. A work-item runs BATCH searches in step, so that their loads overlap.

#define BATCH (GROUP == 1 ? 16 : 1)

INLINE bool is_passed(T entry, T wanted) {
    return RIGHT ? !precedes(wanted, entry) : precedes(entry, wanted);
}

KERNEL search(VIEW(T, table), VIEW(T, values), global long* out, long length, long count) {
    table += table_offset;
    FOR_EACH(task, pieces_of(count, BATCH)) {
        const long first = task * BATCH;
        T wanted[BATCH];
        long low[BATCH];
        for (int k = 0; k < BATCH; k++) {
            wanted[k] = values[values_offset + min(first + k, count - 1)];
            low[k] = 0;
        }
        for (long left = length; left > 1; left -= left / 2)
            UNROLL for (int k = 0; k < BATCH; k++)
                low[k] += left / 2 & -(long)is_passed(table[low[k] + left / 2], wanted[k]);
        for (int k = 0; k < BATCH && first + k < count; k++)
            out[first + k] = low[k] + is_passed(table[low[k]], wanted[k]);
    }
}
