// Connected components, by union-find over runs: stretches of a row that are not zero. Each row is
// packed into Words, so the work follows the number of runs and not of elements. Runs are numbered
// in C order from 1, and a set's root is its first run, which gives SciPy's order of labels.

#define BITS (8 * (int)sizeof(Word))
#define TOP(word) ((word) >> (BITS - 1))

#if WIDE_RUNS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define COMPARE_EXCHANGE atom_cmpxchg
#else
#define COMPARE_EXCHANGE atomic_cmpxchg
#endif

// `starts` marks the first element of each run. Unless `rows_connect`, each element is a run.
KERNEL pack_runs(VIEW(uchar, mask), global Word* words, global Word* starts, global Run* counts,
                 long rows, long width, long rows_connect) {
    const long per_row = pieces_of(width, BITS);
    FOR_EACH(word, rows * per_row) {
        long row = word;
        const long first = take_digit(&row, per_row) * BITS;
        global const uchar* line = mask + mask_offset + row * width;
        const Word bits = bits_at(line, first, width, BITS);
        const Word continued = bits << 1 | (first > 0 && line[first - 1] != 0);
        const Word begun = rows_connect ? bits & ~continued : bits;
        words[word] = bits, starts[word] = begun, counts[word] = popcount(begun);
    }
}

// The last run that starts at or before `bit` of a word. `ends` is the scan of the counts.
#define RUN_AT(word, bit) (ends[word] - (Run)popcount(starts[word] >> (bit) >> 1))

// Halves the path as it goes. A race there only leaves another ancestor as the parent.
INLINE Run root_of(volatile global Run* parents, Run run) {
    for (Run parent = parents[run]; parent != run; parent = parents[run]) {
        const Run grandparent = parents[parent];
        if (grandparent == parent) return parent;
        run = parents[run] = grandparent;
    }
    return run;
}

INLINE void unite(volatile global Run* parents, Run a, Run b, bool is_alone) {
    while ((a = root_of(parents, a)) != (b = root_of(parents, b))) {
        const Run later = max(a, b), earlier = min(a, b);
        if (is_alone) {
            parents[later] = earlier;
            return;
        }
        // If another work-item was first, go on from the parent that it chose.
        if ((a = COMPARE_EXCHANGE(parents + later, later, earlier)) == later) return;
        b = earlier;
    }
}

// An earlier row that a row may touch.
typedef struct {
    long distance;
    // Bit `2 * axis` is set if it comes before along that axis, and the next bit if after.
    long sides;
    // Bit `1 + shift` is set if an element is linked with the one that is `shift` further along.
    long links;
} Neighbour;

// Each bit of a word, moved to the element that it is `shift` further along than.
#define SHIFTED(word) (shift < 0 ? (word) << 1 : shift > 0 ? (word) >> 1 : (word))

// `table` holds the extents of the `axes` before the last, and then the neighbours, furthest first.
// A CPU launches this twice. While it `is_alone`, a work-item links only the rows that begin in its
// own stretch of words, which takes no atomics. The second launch makes the other links.
KERNEL join_runs(global const Word* words, global const Word* starts, global const Run* ends,
                 global Run* parents, global const long* table, long axes, long neighbours,
                 long is_alone, long rows, long width, long rows_connect) {
    const long per_row = pieces_of(width, BITS);
    long done = 0;
    FOR_EACH(word, rows * per_row) {
        const long passed = done++;
        if (GROUP == 1 && !is_alone && passed >= (table[axes] + 1) * per_row) break;
        const Word own = words[word];
        if (own == 0) continue;
        long row = word, edges = 0;
        const long column = take_digit(&row, per_row);
        for (int axis = axes - 1; axis >= 0; axis--) {
            const long index = take_digit(&row, table[axis]);
            edges |= (long)((index == 0) | (index == table[axis] - 1) << 1) << 2 * axis;
        }
        for (int k = 0; k < neighbours; k++) {
            const Neighbour neighbour = ((global const Neighbour*)(table + axes))[k];
            const bool is_own = GROUP == 1 && passed >= (neighbour.distance + 1) * per_row;
            if (neighbour.sides & edges || is_own != (bool)is_alone) continue;
            const long other = word - neighbour.distance * per_row;
            const Word facing = words[other], west = column > 0 ? TOP(words[other - 1]) : 0;
            const Word east = column + 1 < per_row ? words[other + 1] << (BITS - 1) : 0;
            UNROLL for (int shift = -1; shift <= 1; shift++) {
                if (!(neighbour.links >> (1 + shift) & 1)) continue;
                Word touches = own & (SHIFTED(facing) | (shift < 0 ? west : shift > 0 ? east : 0));
                if (rows_connect) {
                    // Two runs need one link. A straight one makes slanting ones beside it spare.
                    if (shift != 0 && neighbour.links & 2) touches &= ~facing & ~SHIFTED(own);
                    touches &= ~(touches << 1 | (shift == 0 ? west & ~starts[word] : 0));
                }
                for (; touches != 0; touches &= touches - 1) {
                    const int bit = popcount(~touches & (touches - 1)), there = bit + shift;
                    const long holder = other + (there >= BITS) - (there < 0);
                    unite(parents, RUN_AT(word, bit), RUN_AT(holder, there & (BITS - 1)), is_own);
                }
            }
        }
    }
}

// `numbers` counts the roots up to each run, with the unused run 0.
KERNEL label_runs(global Run* parents, global const Run* numbers, global Run* labels, long runs) {
    long done = 0;
    FOR_EACH(run, runs) {
        // On a CPU, the parent is mostly among the runs that this work-item has just labelled.
        const Run parent = parents[run];
        const bool is_known = GROUP == 1 && run - parent <= done++;
        labels[run] = numbers[is_known ? run : root_of(parents, run)] - 1;
        if (is_known) labels[run] = labels[parent];
    }
}

// A task is a word on a CPU, and an element on a GPU.
KERNEL paint_runs(global const Word* words, global const Word* starts, global const Run* ends,
                  global const Run* labels, global Run* out, long rows, long width) {
    const int strip = GROUP == 1 ? BITS : 1;
    const long per_row = pieces_of(width, BITS), strips = pieces_of(width, strip);
    FOR_EACH(task, rows * strips) {
        long row = task;
        const long west = take_digit(&row, strips) * strip, word = row * per_row + west / BITS;
        for (long column = west; column < min(west + strip, width); column += LANES) {
            const int bit = (ulong)column % BITS;
            const VECTOR(Run) own = (Run)(words[word] >> bit & 0xffff), lanes = LANE_NUMBERS(Run);
            const Run later_starts = starts[word] >> bit >> 1 & ((1 << (LANES - 1)) - 1);
            global const Run* first = labels + RUN_AT(word, bit);
            VECTOR(Run) found = *first;
#if LANES > 1
            if (later_starts != 0) {
                const VECTOR(Run) passed = popcount(later_starts & (((VECTOR(Run))1 << lanes) - 1));
                found = shuffle(LOAD(first), JOIN(as_u, VECTOR(Run))(passed));
            }
#endif
            STORE_SOME(Run, out + row * width + column, found & -(own >> lanes & 1), width - column)
        }
    }
}
