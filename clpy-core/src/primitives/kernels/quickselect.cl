// Quickselect in place, a row for each task, for CPUs. With INDICES, `order` moves with the keys.

#define SAMPLES 15

// Moves the keys that are less than `pivot`, or with `ties` no greater, to the front, and returns
// their end. Every step swaps, so there is no branch to mispredict.
INLINE long split(global Key* keys, global long* order, long low, long high, Key pivot, bool ties) {
    long end = low;
    for (long at = low; at < high; at++) {
        const Key key = keys[at];
        keys[at] = keys[end];
        keys[end] = key;
#if INDICES
        const long index = order[at];
        order[at] = order[end];
        order[end] = index;
#endif
        end += ties ? key <= pivot : key < pivot;
    }
    return end;
}

// A sampled key just beyond `rank`, seen from the nearer end, so that most keys are left behind.
INLINE Key pivot_for(global const Key* keys, long low, long high, long rank) {
    const long length = high - low;
    if (length < 8 * SAMPLES) {
        const Key a = keys[low], b = keys[low + length / 2], c = keys[high - 1];
        return max(min(a, b), min(max(a, b), c));
    }
    Key samples[SAMPLES];
    for (int k = 0; k < SAMPLES; k++)
        samples[k] = keys[low + ((uint)((k + low + high) * 0x9e3779b9) * length >> 32)];
    const int near = (rank - low) * SAMPLES / length;
    const int wanted = near + (near < SAMPLES / 2) - (near > SAMPLES / 2);
    Key pivot = 0;
    for (int k = 0; k < SAMPLES; k++) {
        int lesser = 0;
        for (int other = 0; other < SAMPLES; other++) lesser += samples[other] < samples[k];
        pivot = lesser <= wanted ? max(pivot, samples[k]) : pivot;
    }
    return pivot;
}

// Puts the key of `rank` in its place. Those before `first` are already the least.
KERNEL quickselect(global Key* all_keys, global long* all_order, long rows, long length,
                   long first, long rank) {
    FOR_EACH(row, rows) {
        global Key* keys = all_keys + row * length;
        global long* order = all_order + row * length;
        for (long at = 0; INDICES && first == 0 && at < length; at++) order[at] = at;
        for (long low = first, high = length; low <= rank && high - low > 1;) {
            const Key pivot = pivot_for(keys, low, high, rank);
            const long end = split(keys, order, low, high, pivot, false);
            if (rank < end) high = end;
            else low = end > low ? end : split(keys, order, low, high, pivot, true);
        }
    }
}
