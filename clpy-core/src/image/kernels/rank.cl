// The element of a given rank in each window. `Work` is an unsigned key that sorts as they do.

#define RANK ((int)frame.settings[0])
#define HIGHEST ((Vector)((Work)-1))

#if IS_LINE

// On a CPU, a window along a row is kept sorted, as one key leaves and another enters.
// Each result replaces the first key of its window.

// `sorted` has a low key before it, and high ones after it.
INLINE void exchange(const Staged* sorted, Staged* next, int count, Work leaving, Work entering) {
    for (int k = 0; k < count; k += LANES) {
        Vector before = LOAD(sorted + k - 1), own = LOAD(sorted + k), after = LOAD(sorted + k + 1);
        before = before < leaving ? before : own;
        own = own < leaving ? own : after;
        STORE(max(before, min(own, (Vector)(entering))), next + k);
    }
}

INLINE void prepare(Frame frame, Staged* staged) {
    int count = frame.taps, length = (count / LANES + 3) * LANES;
    Staged* lists = staged + frame.plane;
    for (Staged* row = staged; row < lists; row += frame.pitch) {
        for (int k = 0; k < 2 * length; k++) lists[k] = k % length < LANES ? 0 : -1;
        Work leaving = -1;
        for (int x = 0; x < (int)frame.axes[LAST].staged; x++) {
            Staged* next = lists + LANES + (~x & 1) * length;
            exchange(lists + LANES + (x & 1) * length, next, count, leaving, row[x]);
            if (x >= count - 1) {
                leaving = row[x - count + 1];
                row[x - count + 1] = next[RANK];
            }
        }
    }
}

INLINE void filter(Frame frame, const Staged* at, global const int* taps,
                   global const Work* weights, Vector* results) {
    results[0] = LOAD(at);
}

#elif WIRES

INLINE void prepare(Frame frame, Staged* staged) {}

// NETWORK sorts a fixed number of values in registers, and the compiler keeps the part that the
// middle one needs. Spare wires carry as many low and high values as move the rank to the middle.
// Intel's CPU compiler crashes on a scalar network of `min` and `max`.
#define ORDER(a, b)                                             \
    {                                                           \
        Vector low = wires[a] < wires[b] ? wires[a] : wires[b]; \
        wires[b] = wires[a] < wires[b] ? wires[b] : wires[a];   \
        wires[a] = low;                                         \
    }

INLINE void filter(Frame frame, const Staged* at, global const int* taps,
                   global const Work* weights, Vector* results) {
    int count = frame.taps, lows_end = count + WIRES / 2 - RANK;
    Vector wires[WIRES];
    UNROLL for (int k = 0; k < WIRES; k++) {
        wires[k] = k < count ? LOAD(at + taps[k]) : k < lows_end ? (Vector)(0) : HIGHEST;
    }
    NETWORK
    results[0] = wires[WIRES / 2];
}

#else

// Halves the range of keys that holds the answer, by counting the window's keys below its middle.
// That moves no data and takes the same steps in every lane.

INLINE void prepare(Frame frame, Staged* staged) {}

INLINE void halve(Frame frame, const Staged* at, global const int* taps,
                  Vector* low, Vector* high) {
    Vector middle[BATCH], counts[BATCH];
    VECTOR(int) below[BATCH];
    FOR_BATCH(k) {
        middle[k] = high[k] - (Vector)(high[k] - low[k]) / (Work)2;
        below[k] = 0;
    }
    // Counts are as narrow as the keys, so they are emptied before a byte overflows.
    for (int first = 0; first < (int)frame.taps; first += 255) {
        FOR_BATCH(k) counts[k] = 0;
        for (int tap = first; tap < min(first + 255, (int)frame.taps); tap++) {
            const Staged* from = at + taps[tap];
            FOR_BATCH(k) {
                counts[k] = LOAD(from + k * SPACING) < middle[k] ? counts[k] + (Work)1 : counts[k];
            }
        }
        FOR_BATCH(k) below[k] += CONVERT(int, counts[k]);
    }
    FOR_BATCH(k) {
        Vector is_over = CONVERT(Work, below[k] > RANK);
        high[k] = is_over != (Work)0 ? middle[k] - (Work)1 : high[k];
        low[k] = is_over != (Work)0 ? low[k] : middle[k];
    }
}

// Moves both ends in to the nearest keys. The distance to a key beyond an end wraps to a large one.
INLINE void tighten(Frame frame, const Staged* at, global const int* taps,
                    Vector* low, Vector* high) {
    Vector up[BATCH], down[BATCH];
    FOR_BATCH(k) up[k] = down[k] = HIGHEST;
    for (int tap = 0; tap < (int)frame.taps; tap++) {
        const Staged* from = at + taps[tap];
        FOR_BATCH(k) {
            Vector key = LOAD(from + k * SPACING);
            up[k] = min(up[k], (Vector)(key - low[k]));
            down[k] = min(down[k], (Vector)(high[k] - key));
        }
    }
    FOR_BATCH(k) {
        low[k] += up[k];
        high[k] -= down[k];
    }
}

INLINE void filter(Frame frame, const Staged* at, global const int* taps,
                   global const Work* weights, Vector* low) {
    Vector high[BATCH], open = HIGHEST;
    FOR_BATCH(k) {
        low[k] = 0;
        high[k] = HIGHEST;
    }
    for (int pass = 0; ANY(open != (Work)0); pass++) {
        if (pass % (sizeof(Work) == 1 ? 9 : 6)) {
            halve(frame, at, taps, low, high);
        } else {
            tighten(frame, at, taps, low, high);
        }
        open = 0;
        FOR_BATCH(k) open |= low[k] ^ high[k];
    }
}

#endif
