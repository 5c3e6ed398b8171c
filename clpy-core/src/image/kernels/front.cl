// Moves a front through the elements that are `open`, and closes them. One work-item does it all.
// `fronts` has room for two of `capacity` positions, and `outcome` gets the steps that were taken.
KERNEL advance_front(global uchar* open, VIEW(long, first), VIEW(long, offsets), global long* fronts,
                     global long* outcome, long size, long length, long taps, long capacity,
                     long steps) {
    global const long* front = first + first_offset;
    long step = 0;
    for (; step < steps && length > 0 && length * taps <= capacity; step++) {
        global long* next = fronts + (step & 1) * capacity;
        long reached = 0;
        for (long k = 0; k < length; k++) {
            for (long tap = 0; tap < taps; tap++) {
                const long at = front[k] + offsets[offsets_offset + tap];
                if ((ulong)at < (ulong)size && open[at]) open[at] = 0, next[reached++] = at;
            }
        }
        front = next, length = reached;
    }
    *outcome = length == 0 ? steps : step;
}
