// A scan of one State from each work-item of a group, by `combine`. It needs no identity.

#define SEGMENT (GROUP < 16 ? GROUP : 16)
// A gap after each segment puts the work-items that walk them on different banks of local memory.
#define SLOT(item) ((item) + (item) / SEGMENT)
#define SLOTS SLOT(GROUP)

// Every work-item calls this, with room for SLOTS states, and may then use `scanned`.
INLINE void group_scan(local State* shared, State own) {
    SYNC();
    shared[SLOT(ITEM)] = own;
    SYNC();
    if (ITEM < GROUP / SEGMENT) {
        local State* segment = shared + SLOT(ITEM * SEGMENT);
        State state = segment[0];
        for (int k = 1; k < SEGMENT; k++) segment[k] = state = combine(state, segment[k]);
    }
    SYNC();
    if (ITEM == 0) {
        State state = shared[SEGMENT - 1];
        for (int k = 2 * SEGMENT - 1; k < GROUP; k += SEGMENT)
            shared[SLOT(k)] = state = combine(state, shared[SLOT(k)]);
    }
    SYNC();
}

// The states of the work-items up to and including `item`, combined.
INLINE State scanned(local const State* shared, int item) {
    const int first = item / SEGMENT * SEGMENT;
    const bool is_complete = first == 0 || item == first + SEGMENT - 1;
    const State own = shared[SLOT(item)];
    return is_complete ? own : combine(shared[SLOT(first - 1)], own);
}
