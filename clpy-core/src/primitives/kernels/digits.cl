// Counts the elements of each row by a digit of their keys, and distributes them by it, stably.
// A work-group takes one piece of a row.
//
// The digit is `bits` bits from `shift` up. With SIDES it is 0, 1 or 2 instead, for a key that is
// below, at or above the row's pivot.

#define DIGIT_PARAMETERS \
    VIEW(T, x), global const Key* pivots, long length, long piece, long shift, long bits

#define OPEN_PIECE(part)                                                    \
    const long pieces = pieces_of(length, piece), row = (part) / pieces;    \
    const long start = (part) % pieces * piece, end = min(start + piece, length); \
    x += x_offset + row * length

#define AHEAD (2048 / sizeof(T))
typedef JOIN(Key, 16) Keys;

// Reading the lanes of a vector back from memory is quicker than extracting them.
#define LANE_OF(type, array, k) ((volatile type*)(array))[k]

INLINE uint digit_of(Key key, Key pivot, int shift, int bits) {
    return SIDES ? (key >= pivot) + (key > pivot) : (uint)(key >> shift) & ((1U << bits) - 1);
}

// Writes counts of shape (rows, pieces, prefixes, digits). Where there are `pivots` but no SIDES,
// they are prefixes, and only the keys that share one's bits above the digit are counted for it.
KERNEL count_digits(DIGIT_PARAMETERS, long prefixes, global uint* counts) {
    OPEN_PIECE(get_group_id(0) / prefixes);
    const int digits = 1 << bits;
    const Key pivot = pivots ? pivots[row * prefixes + get_group_id(0) % prefixes] : 0;
    const Key known = pivots && !SIDES ? (Key)(~0UL << (shift + bits)) : 0;
    counts += get_group_id(0) * digits;
#if GROUP > 1
    local uint tally[1 << MOST_BITS];
    for (int digit = ITEM; digit < digits; digit += GROUP) tally[digit] = 0;
    SYNC();
    for (long at = start + ITEM; at < end; at += GROUP) {
        const Key key = key_of(x[at]);
        if (((key ^ pivot) & known) == 0) atomic_inc(tally + digit_of(key, pivot, shift, bits));
    }
    SYNC();
    for (int digit = ITEM; digit < digits; digit += GROUP) counts[digit] = tally[digit];
#else
    for (int digit = 0; digit < digits; digit++) counts[digit] = 0;
    long at = start;
#if SIDES
    int16 below = 0, above = 0;
    for (; at + 16 <= end; at += 16) {
        PREFETCH(x + at + AHEAD);
        const Keys keys = keys_of(vload16(0, x + at));
        below -= convert_int16(keys < (Keys)pivot);
        above -= convert_int16(keys > (Keys)pivot);
    }
    int lanes[2][16];
    vstore16(below, 0, lanes[0]), vstore16(above, 0, lanes[1]);
    for (int lane = 0; lane < 16; lane++) counts[0] += lanes[0][lane], counts[2] += lanes[1][lane];
    counts[1] = at - start - counts[0] - counts[2];
#else
    for (; at + 16 <= end; at += 16) {
        PREFETCH(x + at + AHEAD);
        const Keys keys = keys_of(vload16(0, x + at));
        const char16 matches = convert_char16(((keys ^ pivot) & known) == (Keys)0);
        const ulong2 halves = as_ulong2(matches);
        if ((halves.x | halves.y) == 0) continue;
        uint found[16], added[16];
        vstore16(convert_uint16(keys >> (Key)shift) & (uint)(digits - 1), 0, found);
        vstore16(convert_uint16(-matches), 0, added);
        UNROLL for (int k = 0; k < 16; k++)
            counts[LANE_OF(uint, found, k)] += LANE_OF(uint, added, k);
    }
#endif
    for (; at < end; at++) {
        const Key key = key_of(x[at]);
        counts[digit_of(key, pivot, shift, bits)] += ((key ^ pivot) & known) == 0;
    }
#endif
}

// With VALUES an element goes to `out`. With INDICES its index goes to `out_indices`: its place
// in the row if there are SIDES, and otherwise the one in `indices`.
#define MOVE(from, to)                                                                 \
    do {                                                                               \
        const long source = (from), place = row * length + (to);                       \
        if (VALUES) out[place] = x[source];                                            \
        if (INDICES) out_indices[place] = SIDES ? source : indices[row * length + source]; \
    } while (false)

// `starts` has shape (rows, digits, pieces).
KERNEL distribute(DIGIT_PARAMETERS, global const long* starts, global const Index* indices,
                  global T* out, global Index* out_indices) {
    OPEN_PIECE(get_group_id(0));
    const Key pivot = SIDES ? pivots[row] : 0;
    starts += (row << bits) * pieces + get_group_id(0) % pieces;
#if GROUP == 1
    // A CPU sorts by merging, so it distributes only by sides.
    long next[3] = {starts[0], starts[pieces], starts[2 * pieces]};
    long at = start;
    for (; at + 16 <= end; at += 16) {
        PREFETCH(x + at + AHEAD);
        const Keys keys = keys_of(vload16(0, x + at));
        const int16 is_below = convert_int16(keys < pivot), is_above = convert_int16(keys > pivot);
        // One scan of the lanes counts all three sides, in a byte each.
        const int16 lane = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        const int16 field = (int16)8 + (is_below & -8) + (is_above & 8);
        int16 counts = (int16)1 << field;
        counts += counts.sf0123456789abcde & (lane >= 1);
        counts += counts.sef0123456789abcd & (lane >= 2);
        counts += counts.scdef0123456789ab & (lane >= 4);
        counts += counts.s89abcdef01234567 & (lane >= 8);
        const long16 first = convert_long16(is_below)   ? (long16)next[0]
                             : convert_long16(is_above) ? (long16)next[2]
                                                        : (long16)next[1];
        long places[16];
        vstore16(first + convert_long16((counts >> field & 0xff) - 1), 0, places);
        UNROLL for (int k = 0; k < 16; k++) MOVE(at + k, LANE_OF(long, places, k));
        UNROLL for (int side = 0; side < 3; side++) next[side] += counts.sf >> 8 * side & 0xff;
    }
    for (; at < end; at++) {
        const uint side = digit_of(key_of(x[at]), pivot, shift, bits);
        MOVE(at, next[side]);
        UNROLL for (int k = 0; k < 3; k++) next[k] += side == k;
    }
#else
#define RUN 8
    // A tile is put in order in local memory first, so that neighbours write to neighbours.
    // A slot holds a digit in its upper half, and a place in the tile in its lower.
    local uint slots[GROUP * RUN];
    local State shared[SLOTS];
    local long next[256];
    for (int digit = ITEM; digit < 1 << bits; digit += GROUP) next[digit] = starts[digit * pieces];

    for (long tile = start; tile < end; tile += GROUP * RUN) {
        const int count = min(end - tile, (long)GROUP * RUN);
        SYNC();
        for (int k = ITEM; k < GROUP * RUN; k += GROUP)
            slots[k] =
                k < count ? digit_of(key_of(x[tile + k]), pivot, shift, bits) << 16 | k : ~0U;

        // Two bits at a time: one scan counts all four of their values, in 16 bits each.
        for (int low = 16; low < 16 + bits; low += 2) {
            SYNC();
            uint own[RUN];
            ulong counts = 0;
            UNROLL for (int k = 0; k < RUN; k++) {
                own[k] = slots[ITEM * RUN + k];
                counts += 1UL << 16 * (own[k] >> low & 3);
            }
            group_scan(shared, counts);
            const ulong lower_values = scanned(shared, GROUP - 1) * 0x0001000100010000UL;
            ulong places = lower_values + scanned(shared, ITEM) - counts;
            UNROLL for (int k = 0; k < RUN; k++) {
                const int field = 16 * (own[k] >> low & 3);
                slots[places >> field & 0xffff] = own[k];
                places += 1UL << field;
            }
        }

        SYNC();
        for (int k = ITEM; k < count; k += GROUP)
            if (k == 0 || slots[k - 1] >> 16 != slots[k] >> 16) next[slots[k] >> 16] -= k;
        SYNC();
        for (int k = ITEM; k < count; k += GROUP)
            MOVE(tile + (slots[k] & 0xffff), next[slots[k] >> 16] + k);
        SYNC();
        for (int k = ITEM; k < count; k += GROUP)
            if (k + 1 == count || slots[k + 1] >> 16 != slots[k] >> 16)
                next[slots[k] >> 16] += k + 1;
    }
#endif
}
