// Stream compaction. A work-group takes one piece of the mask, and a work-item RUN bytes of it
// at a time, as the bits of a word.

#define RUN (GROUP == 1 ? 64 : 8)

KERNEL count_true(VIEW(uchar, mask), global long* counts, long length, long piece) {
    local State shared[SLOTS];
    const long start = get_group_id(0) * piece, end = min(start + piece, length);
    long count = 0;
    for (long first = start + ITEM * RUN; first < end; first += GROUP * RUN)
        count += popcount(bits_at(mask + mask_offset, first, end, RUN));
    group_scan(shared, count);
    if (ITEM == 0) counts[get_group_id(0)] = scanned(shared, GROUP - 1);
}

// Keeps the elements of `x`, or with POSITIONS their positions. `counts` add up to `total`.
KERNEL compact(long length, long piece, long total, long mask_offset, long x_offset,
               global const uchar* mask, global const long* counts,
#if !POSITIONS
               global const T* x,
#endif
               global T* out) {
    local State shared[SLOTS];
    const long part = get_group_id(0), start = part * piece, end = min(start + piece, length);
    long written = 0;
    for (long earlier = ITEM; earlier < part; earlier += GROUP) written += counts[earlier];
    group_scan(shared, written);
    written = scanned(shared, GROUP - 1);
    for (long tile = start; tile < end; tile += GROUP * RUN) {
        const long first = tile + ITEM * RUN;
        ulong bits = bits_at(mask + mask_offset, first, end, RUN);
        group_scan(shared, popcount(bits));
        long to = written + (ITEM > 0 ? scanned(shared, ITEM - 1) : 0);
        // Another thread may have changed the mask since it was counted.
        if (to + popcount(bits) > total) bits = 0;
        for (; bits != 0; bits &= bits - 1) {
            const long from = first + popcount(~bits & (bits - 1));
#if POSITIONS
            out[to++] = from;
#else
            out[to++] = x[x_offset + from];
#endif
        }
        written += scanned(shared, GROUP - 1);
    }
}
