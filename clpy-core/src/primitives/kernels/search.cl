// Binary search. A work-item runs LANES searches in step: their loads overlap, and no compiler
// turns a comparison of vectors into a branch.

KERNEL search(VIEW(T, table), VIEW(T, values), global long* out, long length, long count) {
    FOR_EACH(task, pieces_of(count, LANES)) {
        const long first = task * LANES;
        const VECTOR(T) wanted = LOAD(values + values_offset + first);
        long low[LANES] = {0};
        // The last step, with one entry left, decides on which side of it the value belongs.
        for (long left = length; left > 0; left = left == 1 ? 0 : left - left / 2) {
            T entries[LANES];
            UNROLL for (int k = 0; k < LANES; k++)
                entries[k] = table[table_offset + left / 2 + low[k]];
            const VECTOR(T) entry = LOAD(entries);
            const VECTOR(uchar) is_passed =
                RIGHT ? (uchar)1 - precedes(wanted, entry) : precedes(entry, wanted);
            STORE(LOAD(low) + (-CONVERT(long, is_passed) & max(left / 2, 1L)), low);
        }
        if (first + LANES <= count) STORE(LOAD(low), out + first);
        else for (int k = 0; first + k < count; k++) out[first + k] = low[k];
    }
}
