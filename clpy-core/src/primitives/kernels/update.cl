// Combines values into the elements at given positions, which may repeat.

INLINE T updated(T old, T value) { return to_element(combine(to_operand(old), to_operand(value))); }

// A position outside `0..size` is skipped. `step` is zero where one value serves every position.
#define UPDATE_PARAMETERS \
    global T* target, long size, VIEW(Position, positions), VIEW(T, values), long step, long count
#define POSITION(k) ((ulong)positions[positions_offset + (k)])
#define VALUE(k) values[values_offset + (k) * step]

#if GROUP == 1
#define BATCH 256

// Each work-item owns a stretch of the target, so the updates of an element keep their order.
KERNEL update_owned(UPDATE_PARAMETERS) {
    const long share = pieces_of(size, get_global_size(0)), low = get_global_id(0) * share;
    const ulong width = clamp(size - low, 0L, share);
    for (long first = 0; first < count; first += BATCH) {
        // Picking its own first spares a branch that no processor could predict.
        long own[BATCH];
        int found = 0;
        for (long k = first; k < min(first + BATCH, count); k++) {
            own[found] = k;
            found += POSITION(k) - low < width;
        }
        for (int k = 0; k < found; k++) PREFETCH(target + POSITION(own[k]));
        for (int k = 0; k < found; k++)
            target[POSITION(own[k])] = updated(target[POSITION(own[k])], VALUE(own[k]));
    }
}

// Each work-group applies one piece of the updates to a target of its own, which starts at zero.
KERNEL update_copies(UPDATE_PARAMETERS, long piece) {
    target += get_group_id(0) * size;
    for (long k = 0; k < size; k++) target[k] = (T)0;
    const long start = get_group_id(0) * piece, end = min(start + piece, count);
    for (long k = start; k < end; k++) {
        const ulong position = POSITION(k);
        if (position < size) target[position] = updated(target[position], VALUE(k));
    }
}

#elif !ATOMIC_BYTES

// For positions in order: the work-item at the first of equal ones applies them all.
KERNEL update_runs(UPDATE_PARAMETERS) {
    FOR_EACH(first, count) {
        const ulong position = POSITION(first);
        if (position >= size || (first > 0 && POSITION(first - 1) == position)) continue;
        T element = target[position];
        for (long k = first; k < count && POSITION(k) == position; k++)
            element = updated(element, VALUE(k));
        target[position] = element;
    }
}

#else

#if ATOMIC_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong Word;
#define COMPARE_EXCHANGE atom_cmpxchg
#else
typedef uint Word;
#define COMPARE_EXCHANGE atomic_cmpxchg
#endif

// Without an instruction for it, the word that holds the element is replaced until that succeeds.
#ifdef NATIVE
#define UPDATE(space, elements, position, value) NATIVE(elements + position, value)
#else
#define PER_WORD (sizeof(Word) / sizeof(T))
#define UPDATE(space, elements, position, value)                                          \
    do {                                                                                  \
        volatile space Word* word = (volatile space Word*)elements + position / PER_WORD; \
        union { Word word; T parts[PER_WORD]; } copy;                                     \
        for (Word expected, seen = *word;;) {                                             \
            copy.word = expected = seen;                                                  \
            copy.parts[position % PER_WORD] = updated(copy.parts[position % PER_WORD], value); \
            if ((seen = COMPARE_EXCHANGE(word, expected, copy.word)) == expected) break;  \
        }                                                                                 \
    } while (false)
#endif

KERNEL update_atomically(UPDATE_PARAMETERS) {
    FOR_EACH(k, count) {
        const ulong position = POSITION(k);
        if (position < size) UPDATE(global, target, position, VALUE(k));
    }
}

// Each work-group applies one piece of the updates to a target of its own, which starts at zero.
KERNEL update_copies(UPDATE_PARAMETERS, long piece) {
    local Word words[LOCAL_BYTES / sizeof(Word)];
    local T* own = (local T*)words;
    for (int k = ITEM; k < size; k += GROUP) own[k] = (T)0;
    SYNC();
    const long start = get_group_id(0) * piece, end = min(start + piece, count);
    for (long k = start + ITEM; k < end; k += GROUP) {
        const ulong position = POSITION(k);
        if (position < size) UPDATE(local, own, position, VALUE(k));
    }
    SYNC();
    for (int k = ITEM; k < size; k += GROUP) target[get_group_id(0) * size + k] = own[k];
}
#endif
