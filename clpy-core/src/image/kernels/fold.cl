// Filters that merge the taps of a window: weighted sums, means, minima and maxima.

// The last PAIRS taps each stand for themselves, and for SIGN times their mirror image.
#define PAIRS ((int)frame.settings[0])
#define SIGN ((Work)(int)frame.settings[1])
#define MIRRORED(tap) (2 * taps[0] - (tap))

// Without weights, plane n of the room has the merge of 4^n neighbours that lie STEP apart.
// Taps on those planes cover a long run in a few steps, and unlike a running sum subtract nothing.
#define LEVELS ((int)frame.settings[0])
#define STEP ((int)frame.settings[1])
#define WINDOW_SIZE ((Work)(int)frame.settings[2])

// With negative LEVELS, a CPU puts whole windows on plane 1, by van Herk's method: in blocks as long
// as the window, each is the end of one block and the start of the next. STEP is whole vectors.
INLINE void merge_in_blocks(Frame frame, Staged* staged) {
    const long step = STEP, block = frame.settings[2] * step;
    Staged* windows = staged + frame.plane;
    for (long first = 0, end = block; first < frame.plane; first = end, end += block) {
        for (long x = end - LANES; x >= first && end <= frame.plane; x -= LANES) {
            Vector rest = LOAD(staged + x);
            if (x + step < end) rest = merged(rest, LOAD(windows + x + step));
            STORE(rest, windows + x);
        }
        for (long x = first; x < min(end - step, frame.plane) && first > 0; x += LANES) {
            Vector start = LOAD(staged + x);
            if (x - step >= first) start = merged(LOAD(staged + x - step), start);
            STORE(start, staged + x);
            Staged* window = windows + x + step - block;
            STORE(merged(LOAD(window), start), window);
        }
    }
}

INLINE void prepare(Frame frame, Staged* staged) {
#if !IS_WEIGHTED
    if (GROUP == 1 && LEVELS < 0) merge_in_blocks(frame, staged);
    int step = STEP, count = frame.plane;
    for (int level = 0; level < LEVELS; level++, step *= 4, staged += frame.plane) {
        count -= 3 * step;
        for (int x = ITEM * LANES; x < count; x += GROUP * LANES) {
            const Staged* at = staged + x;
            Vector near = merged(LOAD(at), LOAD(at + step));
            Vector far = merged(LOAD(at + 2 * step), LOAD(at + 3 * step));
            STORE(merged(near, far), staged + frame.plane + x);
        }
        SYNC_ROOM();
    }
#endif
}

#if IS_WEIGHTED
#define TERM(value, tap) weighted(value, (Vector)(weights[tap]))
#else
#define TERM(value, tap) (value)
#endif

// Intel's CPU compiler would vectorise a scalar loop over taps, and add them in another order.
#define IN_ORDER _Pragma("clang loop vectorize(disable) interleave(disable)")

INLINE void filter(Frame frame, const Staged* at, global const int* taps,
                   global const Work* weights, Vector* results) {
    int count = frame.taps, singles = IS_WEIGHTED ? count - PAIRS : count;
    FOR_BATCH(k) results[k] = TERM(LOAD(at + taps[0] + k * SPACING), 0);
    IN_ORDER for (int tap = 1; tap < singles; tap++) {
        const Staged* from = at + taps[tap];
        FOR_BATCH(k) results[k] = merged(results[k], TERM(LOAD(from + k * SPACING), tap));
    }
#if MAY_PAIR
    IN_ORDER for (int tap = singles; tap < count; tap++) {
        const Staged *from = at + taps[tap], *mirrored = at + MIRRORED(taps[tap]);
        FOR_BATCH(k) {
            Vector pair = LOAD(from + k * SPACING) + SIGN * LOAD(mirrored + k * SPACING);
            results[k] = merged(results[k], TERM(pair, tap));
        }
    }
#endif
#if IS_MEAN
    FOR_BATCH(k) {
        // Half a unit keeps a whole quotient from being truncated, however the device divides.
        if (IS_WHOLE) results[k] += copysign((Vector)(0.5f), results[k]);
        results[k] /= WINDOW_SIZE;
    }
#endif
}
