// The GPU schedule for rows that fit local memory. A work-group sorts a tile of TILE items, which
// holds several rows, each padded to 2^bits with the largest item. Indices decide ties.

KERNEL sort_tiles(global Key* keys, global Index* indices, long rows, long length, long bits) {
    local Key tile_keys[TILE];
    local Index tile_indices[PAIRS ? TILE : 1];
    const int padded = 1 << bits;
    const long first_row = get_group_id(0) * (long)(TILE >> bits);

    for (int k = ITEM; k < TILE; k += GROUP) {
        const long row = first_row + (k >> bits), column = k & (padded - 1);
        const bool exists = row < rows && column < length;
        tile_keys[k] = exists ? keys[row * length + column] : ~(Key)0;
        if (PAIRS) tile_indices[k] = exists ? indices[row * length + column] : ~(Index)0;
    }
    for (int run = 1; run < padded; run *= 2)
        for (int gap = run; gap > 0; gap /= 2) {
            SYNC();
            for (int pair = ITEM; pair < TILE / 2; pair += GROUP) {
                // The first step reads the second run backwards, so that every run ascends.
                const int a = 2 * pair - (pair & (gap - 1));
                const int b = a ^ (gap == run ? 2 * gap - 1 : gap);
                const Key low = tile_keys[a], high = tile_keys[b];
                if (high < low || (PAIRS && high == low && tile_indices[b] < tile_indices[a])) {
                    tile_keys[a] = high, tile_keys[b] = low;
#if PAIRS
                    const Index index = tile_indices[a];
                    tile_indices[a] = tile_indices[b], tile_indices[b] = index;
#endif
                }
            }
        }
    SYNC();
    for (int k = ITEM; k < TILE; k += GROUP) {
        const long row = first_row + (k >> bits), column = k & (padded - 1);
        if (row < rows && column < length) {
            keys[row * length + column] = tile_keys[k];
            if (PAIRS) indices[row * length + column] = tile_indices[k];
        }
    }
}
