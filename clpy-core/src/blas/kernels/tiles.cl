// Products on a GPU. A work-group passes tiles of a and b through local memory, fetching the next
// pair while it multiplies this one. Each work-item keeps ROWS by COLUMNS sums.
//
// A line is a row of a or a column of b. An operand is read along k or along its lines, whichever
// is adjacent in memory. ALIGNED says that both can be read in whole chunks.

typedef union { uint4 bits; In element[16 / sizeof(In)]; } Chunk;

#define WIDTH ((int)(16 / sizeof(In)))
#define TURNS(lines) (((lines) * DEPTH / WIDTH + GROUP - 1) / GROUP)
#define ROOM(lines, along_k) \
    (KEEPS_ORDER && along_k ? (lines) * (DEPTH + PAD) : DEPTH * ((lines) + PAD))

// Sets `outer` and `inner` to the place in a tile of each of this work-item's chunks.
#define FOR_EACH_CHUNK(lines, along_k)                                         \
    UNROLL for (int turn = 0; turn < TURNS(lines); turn++) {                   \
        const int length = along_k ? DEPTH : lines, at = (turn * GROUP + ITEM) * WIDTH; \
        const int outer = at / length, inner = at % length;                    \
        if (lines * DEPTH % (WIDTH * GROUP) == 0 || at < lines * DEPTH)
#define END_FOR }

// What lies beyond the matrix's lines or steps is zero.
INLINE void fetch(
    Chunk* chunks, global const In* from, long line_stride, long step_stride,
    int lines_left, int steps_left, int lines, bool along_k
) {
    const long outer_stride = along_k ? line_stride : step_stride;
    const long inner_stride = along_k ? step_stride : line_stride;
    const int outer_end = along_k ? lines_left : steps_left;
    const int inner_end = along_k ? steps_left : lines_left;
    FOR_EACH_CHUNK(lines, along_k) {
        chunks[turn].bits = 0;
#if ALIGNED
        if (outer < outer_end && inner < inner_end)
            chunks[turn].bits = *(global const uint4*)(from + outer * outer_stride + inner);
#else
        UNROLL for (int e = 0; e < WIDTH; e++)
            if (outer < outer_end && inner + e < inner_end)
                chunks[turn].element[e] = from[outer * outer_stride + (inner + e) * inner_stride];
#endif
    } END_FOR
}

INLINE void stash(local In* tile, const Chunk* chunks, int lines, bool along_k) {
    FOR_EACH_CHUNK(lines, along_k) {
        if (KEEPS_ORDER || !along_k) {
            *(local uint4*)(tile + outer * (length + PAD) + inner) = chunks[turn].bits;
        } else {
            UNROLL for (int e = 0; e < WIDTH; e++)
                tile[(inner + e) * (lines + PAD) + outer] = chunks[turn].element[e];
        }
    } END_FOR
}

// Neighbouring groups go down a band of this many tiles, so that they share what is cached.
#define BAND 8

KERNEL NAME(
    global const In* a, global const In* b, global Out* c, const Problem p, T alpha, T beta
) {
    local In a_tiles[2][ROOM(TILE_ROWS, A_ALONG_K)] __attribute__((aligned(32)));
    local In b_tiles[2][ROOM(TILE_COLUMNS, B_ALONG_K)] __attribute__((aligned(32)));
    local Fragment board[BOARD];

    const uint down = pieces_of(p.m, TILE_ROWS), across = pieces_of(p.n, TILE_COLUMNS);
    const uint group = get_group_id(0), matrix = group / (down * across);
    const uint tile = group % (down * across), top = tile / (BAND * across) * BAND;
    const uint band = min((uint)BAND, down - top), within = tile - top * across;
    const long north = (long)(top + within % band) * TILE_ROWS;
    const long west = (long)(within / band) * TILE_COLUMNS;
    const int height = min(p.m - north, (long)TILE_ROWS), width = min(p.n - west, (long)TILE_COLUMNS);
    a += MATRIX_START(p, a, matrix) + north * p.a.row;
    b += MATRIX_START(p, b, matrix) + west * p.b.column;
    global const In *const first_a = a, *const first_b = b;

    Tally tallies[ROWS][COLUMNS];
    UNROLL for (int i = 0; i < ROWS; i++)
        UNROLL for (int j = 0; j < COLUMNS; j++) CLEAR(tallies[i][j]);

    // The first round only fetches, and the last fetches nothing.
    int side = 0;
    for (long left = p.k; left > -DEPTH; left -= DEPTH, side ^= 1) {
        Chunk a_chunks[TURNS(TILE_ROWS)], b_chunks[TURNS(TILE_COLUMNS)];
        const int steps = min(left, (long)DEPTH);
        fetch(a_chunks, a, p.a.row, p.a.column, height, steps, TILE_ROWS, A_ALONG_K);
        fetch(b_chunks, b, p.b.column, p.b.row, width, steps, TILE_COLUMNS, B_ALONG_K);
        a += DEPTH * p.a.column, b += DEPTH * p.b.row;
        if (left != p.k) multiply_tiles(tallies, a_tiles[side ^ 1], b_tiles[side ^ 1], board);
        stash(a_tiles[side], a_chunks, TILE_ROWS, A_ALONG_K);
        stash(b_tiles[side], b_chunks, TILE_COLUMNS, B_ALONG_K);
        SYNC();
    }

    // With software float64 the last loop stays rolled, and what it indexes cannot be in registers.
    Tally sums[ROWS][COLUMNS];
    UNROLL for (int i = 0; i < ROWS; i++)
        UNROLL for (int j = 0; j < COLUMNS; j++) sums[i][j] = tallies[i][j];

    c += MATRIX_START(p, c, matrix) + north * p.c.row + west * p.c.column;
    UNROLL for (int i = 0; i < ROWS; i++)
        UNROLL for (int j = 0; j < COLUMNS; j++)
            if (row_of(i) < height && column_of(j) < width) {
                global Out* to = c + row_of(i) * p.c.row + column_of(j) * p.c.column;
                const T sum = TOTAL(
                    sums[i][j], first_a + row_of(i) * p.a.row, p.a.column,
                    first_b + column_of(j) * p.b.column, p.b.row, p.k, 1);
                *to = to_out(beta == 0 ? alpha * sum : alpha * sum + beta * from_out(*to));
            }
}
