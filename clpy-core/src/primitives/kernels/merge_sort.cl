// The CPU schedule of sorting: networks in SIMD registers sort blocks and merge runs.
//
// Keys are unsigned. With PAIRS each carries an index, which also decides ties. Equal items
// cannot be told apart, so whatever lies past the end of a run may count as the largest item.

#define LANES (1 << LANE_BITS)
#define VECTORS (1 << VECTOR_BITS)
#define BLOCK (VECTORS * LANES)
#define HALF (VECTORS / 2)
#define AHEAD (2 * BLOCK)

#if LANE_BITS == 4
#define WIDE(name) JOIN(name, 16)
#define REVERSED(vector) (vector).sfedcba9876543210
#define LANE (Vector)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define ZIP(a, b) (Vector)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, \
                           a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7)
#else
#define WIDE(name) JOIN(name, 8)
#define REVERSED(vector) (vector).s76543210
#define LANE (Vector)(0, 1, 2, 3, 4, 5, 6, 7)
#define ZIP(a, b) (Vector)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3)
#endif

typedef WIDE(Key) Vector;
#define PARTS (1 + PAIRS)
#define EACH_PART UNROLL for (int p = 0; p < PARTS; p++)
#define EACH(k, count) UNROLL for (int k = 0; k < (count); k++)

// A vector of keys, and perhaps one of their indices.
typedef struct { Vector part[PARTS]; } Items;
typedef struct { global Key* keys; global Index* indices; } Memory;

INLINE Memory moved(Memory memory, long by) {
    const Memory result = {memory.keys + by, memory.indices + PAIRS * by};
    return result;
}

INLINE bool precedes(Memory m, long a, long b) {
    const bool wins_tie = PAIRS && m.indices[a] < m.indices[b];
    return (m.keys[a] < m.keys[b]) | ((m.keys[a] == m.keys[b]) & wins_tie);
}

INLINE Items load(Memory from, long at) {
    Items items;
    items.part[0] = WIDE(vload)(0, from.keys + at);
#if PAIRS
    items.part[1] = JOIN(convert_, WIDE(Key))(WIDE(vload)(0, from.indices + at));
#endif
    return items;
}

INLINE Items load_before(Memory from, long at, long end) {
    Items items = load(from, min(at, end));
    const Vector count = (Vector)((Key)clamp(end - at, 0L, (long)LANES));
    EACH_PART items.part[p] = LANE < count ? items.part[p] : ~(Vector)0;
    return items;
}

INLINE void store(Memory to, long at, Items items) {
    WIDE(vstore)(items.part[0], 0, to.keys + at);
#if PAIRS
    WIDE(vstore)(JOIN(convert_, WIDE(Index))(items.part[1]), 0, to.indices + at);
#endif
}

INLINE void store_before(Memory to, long at, long end, Items items) {
    if (at + LANES <= end) {
        store(to, at, items);
    } else if (at < end) {
        Key lanes[PARTS][LANES];
        EACH_PART WIDE(vstore)(items.part[p], 0, lanes[p]);
        for (int k = 0; k < end - at; k++) {
            to.keys[at + k] = lanes[0][k];
            if (PAIRS) to.indices[at + k] = lanes[PAIRS][k];
        }
    }
}

// Leaves the smaller of each lane in `low`.
INLINE void order(Items* low, Items* high) {
    const Items a = *low, b = *high;
#if PAIRS
    const long8 swaps = a.part[0] == b.part[0] ? b.part[1] < a.part[1] : b.part[0] < a.part[0];
    EACH_PART {
        low->part[p] = swaps ? b.part[p] : a.part[p];
        high->part[p] = swaps ? a.part[p] : b.part[p];
    }
#else
    low->part[0] = a.part[0] < b.part[0] ? a.part[0] : b.part[0];
    high->part[0] = a.part[0] < b.part[0] ? b.part[0] : a.part[0];
#endif
}

// Number an item of two vectors by its vector and then its lane. `zip` rotates the bits of that
// number to the left, so `order` next compares items that differed in the top bit of the lane.
INLINE void zip(Items* a, Items* b) {
    EACH_PART {
        const Vector x = a->part[p], y = b->part[p];
        a->part[p] = ZIP(x.lo, y.lo);
        b->part[p] = ZIP(x.hi, y.hi);
    }
}

INLINE void unzip(Items* a, Items* b) {
    EACH_PART {
        const Vector x = a->part[p], y = b->part[p];
        a->part[p] = (Vector)(x.even, y.even);
        b->part[p] = (Vector)(x.odd, y.odd);
    }
}

// Between the order of memory, and one where consecutive items lie in consecutive vectors.
INLINE void transpose(Items* v, bool to_memory) {
    EACH(step, VECTOR_BITS) {
        Items old[VECTORS];
        EACH(k, VECTORS) old[k] = v[k];
        EACH(k, HALF) {
            if (to_memory) {
                zip(old + k, old + HALF + k);
                v[2 * k] = old[k], v[2 * k + 1] = old[HALF + k];
            } else {
                unzip(old + 2 * k, old + 2 * k + 1);
                v[k] = old[2 * k], v[HALF + k] = old[2 * k + 1];
            }
        }
    }
}

// A bitonic network that sorts each stretch of 2^bits transposed items. Most of its steps
// compare near neighbours, which then lie in the same lane.
INLINE void sort_stretches(Items* v, int bits) {
    UNROLL for (int phase = 1; phase <= VECTOR_BITS + LANE_BITS; phase++) {
        if (phase > bits) break;
        // Every other stretch must descend, which is to ascend while complemented.
        const Key bit = phase < bits ? 1 << phase >> VECTOR_BITS : 0;
        const Key odd = phase < bits ? ~(Key)0 : 0;
        const Vector lanes = (LANE & bit) != (Vector)0 ? ~(Vector)0 : (Vector)0;
#define COMPLEMENT EACH(k, VECTORS) EACH_PART \
            v[k].part[p] ^= phase >= VECTOR_BITS ? lanes : (Vector)(k >> phase & 1 ? odd : (Key)0)
        COMPLEMENT;
        EACH(k, HALF) {
            Items *a = v + 2 * k, *b = a + 1;
            EACH(step, LANE_BITS) if (VECTOR_BITS + step < phase) unzip(a, b);
            EACH(step, LANE_BITS) if (VECTOR_BITS + step < phase) order(a, b), zip(a, b);
        }
        EACH(step, VECTOR_BITS) {
            const int gap = HALF >> step;
            EACH(k, VECTORS) if (gap < 1 << phase && !(k & gap)) order(v + k, v + k + gap);
        }
        COMPLEMENT;
    }
}

// Sorts `rows` rows of `length` items, which fit one block when each is padded to 2^bits.
static __attribute__((noinline)) void sort_block(Memory from, Memory to, Memory stage, int rows,
                                                 int length, int bits) {
    const bool is_padded = rows * length < BLOCK;
    if (is_padded)
        for (int row = 0; row < rows; row++)
            for (int k = 0; k < 1 << bits; k += LANES)
                store(stage, (row << bits) + k, load_before(moved(from, row * length), k, length));
    Items v[VECTORS];
    EACH(k, VECTORS) v[k] = load(is_padded ? stage : from, k * LANES);
    EACH(k, VECTORS) PREFETCH(from.keys + k * LANES + AHEAD);
    if (1 << bits < BLOCK) transpose(v, false);
    sort_stretches(v, bits);
    transpose(v, true);
    EACH(k, VECTORS) store(is_padded ? stage : to, k * LANES, v[k]);
    if (is_padded)
        for (int row = 0; row < rows; row++)
            for (int k = 0; k < length; k += LANES)
                store_before(to, row * length + k, rows * length, load(stage, (row << bits) + k));
}

// Sorts a block whose first half descends and whose second half ascends.
INLINE void merge_halves(Items* v) {
    EACH(step, VECTOR_BITS) {
        const int gap = HALF >> step;
        EACH(k, VECTORS) if (!(k & gap)) order(v + k, v + k + gap);
    }
    EACH(k, HALF) {
        Items *a = v + 2 * k, *b = a + 1;
        EACH(step, LANE_BITS) zip(a, b), order(a, b);
        zip(a, b);
    }
}

INLINE void load_half(Items* v, Memory from, long at, long end) {
    if (at + BLOCK / 2 <= end) {
        EACH(k, HALF) {
            v[k] = load(from, at + k * LANES);
            PREFETCH(from.keys + at + k * LANES + AHEAD);
            if (PAIRS) PREFETCH(from.indices + at + k * LANES + AHEAD);
        }
    } else {
        EACH(k, HALF) v[k] = load_before(from, at + k * LANES, end);
    }
}

// Writes the first `count` items of two merged runs. The upper half of the registers keeps the
// largest items so far, and the lower half is refilled from the run whose next item is smaller.
static __attribute__((noinline)) void merge(Memory from, long a, long a_end, long b, long b_end,
                                            Memory to, Memory stage, long count) {
    Items v[VECTORS];
    load_half(v + HALF, from, a, a_end);
    a = min(a + BLOCK / 2, a_end);
    for (long at = 0; at < count; at += BLOCK / 2) {
        if (a < a_end | b < b_end) {
            const bool takes_b = (b < b_end) & (at == 0 | a == a_end | precedes(from, b, a));
            Items next[HALF];
            load_half(next, from, takes_b ? b : a, takes_b ? b_end : a_end);
            a = min(a + !takes_b * (BLOCK / 2), a_end);
            b = min(b + takes_b * (BLOCK / 2), b_end);
            EACH(k, HALF) EACH_PART v[k].part[p] = REVERSED(next[HALF - 1 - k].part[p]);
            merge_halves(v);
        } else {
            EACH(k, HALF) v[k] = v[HALF + k];
        }
        const bool is_whole = at + BLOCK / 2 <= count;
        EACH(k, HALF) store(is_whole ? moved(to, at) : stage, k * LANES, v[k]);
        if (!is_whole)
            for (int k = 0; at + k < count; k += LANES)
                store_before(to, at + k, count, load(stage, k));
    }
}

// Each work-item has `room` items of scratch, and the first of them are its stage.
#define MEMORY(name) global Key* name##_keys, global Index* name##_indices
#define OPEN(name) ((Memory){name##_keys, name##_indices})
#define STAGE (BLOCK + LANES)

// Sorts rows of at most 2^bits items, as many at a time as fit a block.
KERNEL sort_short_rows(MEMORY(data), MEMORY(scratch), long room, long rows, long length,
                       long bits) {
    const Memory stage = moved(OPEN(scratch), get_global_id(0) * room);
    const long together = BLOCK >> bits;
    FOR_EACH(task, pieces_of(rows, together)) {
        const Memory first = moved(OPEN(data), task * together * length);
        sort_block(first, first, stage, min(together, rows - task * together), length, bits);
    }
}

// Sorts each piece of each row in place, within the cache.
KERNEL sort_pieces(MEMORY(data), MEMORY(scratch), long room, long rows, long length, long piece) {
    const Memory stage = moved(OPEN(scratch), get_global_id(0) * room);
    const long pieces = pieces_of(length, piece);
    FOR_EACH(task, rows * pieces) {
        const long row = quotient(task, pieces), start = (task - row * pieces) * piece;
        const long count = min(piece, length - start);
        const Memory home = moved(OPEN(data), row * length + start), away = moved(stage, STAGE);

        bool is_home = true;
        for (long run = BLOCK; run < count; run *= 2) is_home = !is_home;
        for (long at = 0; at < count; at += BLOCK)
            sort_block(moved(home, at), moved(is_home ? home : away, at), stage, 1,
                       min((long)BLOCK, count - at), VECTOR_BITS + LANE_BITS);
        for (long run = BLOCK; run < count; run *= 2, is_home = !is_home)
            for (long at = 0; at < count; at += 2 * run) {
                const long middle = min(at + run, count), end = min(at + 2 * run, count);
                merge(is_home ? home : away, at, middle, middle, end,
                      moved(is_home ? away : home, at), stage, end - at);
            }
    }
}

// Merges neighbouring runs. A task makes one piece of the result, and searches for its sources.
KERNEL merge_runs(MEMORY(data), MEMORY(scratch), long room, long rows, long length, long piece,
                  long run, MEMORY(out)) {
    const Memory stage = moved(OPEN(scratch), get_global_id(0) * room);
    const long pieces = pieces_of(length, piece);
    FOR_EACH(task, rows * pieces) {
        const long row = task / pieces, start = task % pieces * piece;
        const long done = start % (2 * run), first = start - done;
        const long middle = min(first + run, length), end = min(first + 2 * run, length);
        const Memory from = moved(OPEN(data), row * length);

        long low = max(0L, done - (end - middle)), high = min(done, middle - first);
        while (low < high) {
            const long taken = (low + high) / 2;
            if (precedes(from, middle + done - taken - 1, first + taken)) high = taken;
            else low = taken + 1;
        }
        merge(from, first + low, middle, middle + done - low, end,
              moved(OPEN(out), row * length + start), stage, min(piece, length - start));
    }
}
