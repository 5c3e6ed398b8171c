// Folds that one work-item does alone, of `count` elements, which are at least one.

#define CHAINS 8

// Intel's CPU compiler would vectorise a running difference of floats, and so change its order.
#if ANY_ORDER
#define IN_ORDER
#else
#define IN_ORDER _Pragma("clang loop vectorize(disable)")
#endif

INLINE State fold_run(global const In* x, long count) {
    State state = load(x[0]);
    long at = 1;
    // Several chains hide the time that each step takes.
    if (ANY_ORDER && GROUP == 1 && count >= 2 * CHAINS) {
        State chains[CHAINS];
        UNROLL for (int k = 0; k < CHAINS; k++) chains[k] = load(x[k]);
        for (at = CHAINS; at + CHAINS <= count; at += CHAINS) {
            PREFETCH(x + at + 512);
            UNROLL for (int k = 0; k < CHAINS; k++) chains[k] = combine(chains[k], load(x[at + k]));
        }
        state = chains[0];
        UNROLL for (int k = 1; k < CHAINS; k++) state = combine(state, chains[k]);
    }
    IN_ORDER for (; at < count; at++) state = combine(state, load(x[at]));
    return state;
}

// Folds each of `width` adjacent columns into `state`.
INLINE void fold_strip(State* state, global const In* x, long count, long columns, int width) {
    if (columns == 1) {
        state[0] = fold_run(x, count);
        return;
    }
    for (int k = 0; k < width; k++) state[k] = load(x[k]);
    IN_ORDER for (long at = columns; at < count * columns; at += columns)
        for (int k = 0; k < width; k++) state[k] = combine(state[k], load(x[at + k]));
}
