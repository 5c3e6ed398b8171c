// The element of a given rank in long windows along a line, by the method in Suomela's "Median
// filtering is equivalent to sorting". The line is cut into blocks as long as the window, so each
// window is the end of one block and the start of the next. Each block is a list in sorted order,
// which a key leaves or enters in constant time. This is for CPUs.

typedef struct {
    // These three go by place in sorted order. Place `count` is both ends of the list.
    global Key* keys;
    global int *next, *previous;
    // The place of each element of the block.
    global int* places;
    // The keys before this place are the ones below the result.
    int cut;
} List;

INLINE List listed(global const Key* block, global const long* order, int count,
                   global Key* keys, global int* links) {
    List list = {keys, links, links + count + 1, links + 2 * (count + 1), count};
    for (int k = 0; k < count; k++) keys[k] = block[order[k]], list.places[order[k]] = k;
    for (int k = 0; k <= count; k++) list.next[k] = k + 1, list.previous[k] = k - 1;
    keys[count] = -1, list.next[count] = 0, list.previous[0] = count;
    return list;
}

// A key keeps its own links, so keys can come back in the opposite order to that in which they left.
INLINE void leave(List list, int place) {
    const int before = list.previous[place], after = list.next[place];
    list.next[before] = after, list.previous[after] = before;
}

INLINE void come_back(List list, int place) {
    list.next[list.previous[place]] = list.previous[list.next[place]] = place;
}

// Whether a place in the old list sorts before one in the new. The old wins a tie, and an end loses.
#define IS_OLD_FIRST(a, b) (((a) != count) & (old.keys[a] <= young.keys[b]))

// Each of the `lines` has one block more in `keys` and `order` than in `out`.
KERNEL slide_sorted(VIEW(Key, keys), VIEW(long, order), global Key* key_room, global int* link_room,
                    global Key* out, long lines, long blocks, long length, long rank) {
    const int count = length, span = count + 1;
    key_room += get_global_id(0) * 2 * span, link_room += get_global_id(0) * 6 * span;
    FOR_EACH(task, lines * blocks) {
        const long first = (task + task / blocks) * count;
        global const Key* block = keys + keys_offset + first;
        global const long* sorted = order + order_offset + first;
        List old = listed(block, sorted, count, key_room, link_room);
        List young =
            listed(block + count, sorted + count, count, key_room + span, link_room + 3 * span);
        for (int k = count - 1; k >= 0; k--) leave(young, young.places[k]);
        old.cut = rank;

        for (int k = 0; k < count; k++) {
            out[task * count + k] = min(old.keys[old.cut], young.keys[young.cut]);
            const int leaving = old.places[k], entering = young.places[k];
            int surplus = -(leaving < old.cut);
            if (leaving == old.cut) old.cut = old.next[leaving];
            leave(old, leaving);
            come_back(young, entering);
            const bool is_before = entering < young.cut, is_above = IS_OLD_FIRST(old.cut, entering);
            young.cut = is_before & is_above ? entering : young.cut;
            surplus += is_before & !is_above;

            // Both moves are worked out, since a branch here is taken at random.
            const int old_last = old.previous[old.cut], young_last = young.previous[young.cut];
            const int old_next = old.next[old.cut], young_next = young.next[young.cut];
            const bool old_rises = IS_OLD_FIRST(old.cut, young.cut);
            const bool young_falls = (young_last != count) &
                                     ((old_last == count) | IS_OLD_FIRST(old_last, young_last));
            old.cut += ((surplus < 0) & old_rises) * (old_next - old.cut) +
                       ((surplus > 0) & !young_falls) * (old_last - old.cut);
            young.cut += ((surplus < 0) & !old_rises) * (young_next - young.cut) +
                         ((surplus > 0) & young_falls) * (young_last - young.cut);
        }
    }
}
