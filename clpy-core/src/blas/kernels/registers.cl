// Products on a CPU. A work-item copies a block of b to where it stays in the second-level cache,
// and passes the rows of a over it, with ROWS by VECTORS vectors of sums in registers.

#define PANEL (VECTORS * LANES)
#define OUT_OF_LINE static __attribute__((noinline))

// Each round moves one bit of the lane's number into the vector's.
INLINE void transpose(Vector* square) {
    UNROLL for (int round = 1; round < LANES; round *= 2) {
        Vector next[LANES];
        UNROLL for (int i = 0; i < LANES / 2; i++) {
            next[i] = (Vector)(square[2 * i].even, square[2 * i + 1].even);
            next[i + LANES / 2] = (Vector)(square[2 * i].odd, square[2 * i + 1].odd);
        }
        UNROLL for (int i = 0; i < LANES; i++) square[i] = next[i];
    }
}

// Copies `height` by `width` elements into rows that are `pitch` apart. The last vector of a row
// is filled with whatever follows it, which every buffer has room for.
OUT_OF_LINE void pack(
    global T* to, int pitch, global const T* from, long row, long column, int height, int width
) {
    if (column == 1) {
        for (int i = 0; i < height; i++)
            for (int j = 0; j < width; j += LANES) STORE(LOAD(from + i * row + j), to + i * pitch + j);
    } else if (row == 1) {
        for (int j = 0; j < width; j += LANES)
            for (int i = 0; i < height; i += LANES) {
                Vector square[LANES];
                UNROLL for (int s = 0; s < LANES; s++)
                    square[s] = LOAD(from + min(j + s, width - 1) * column + i);
                transpose(square);
                UNROLL for (int s = 0; s < LANES; s++) STORE(square[s], to + (i + s) * pitch + j);
            }
    } else {
        for (int i = 0; i < height; i++)
            _Pragma("nounroll") for (int j = 0; j < width; j++)
                to[i * pitch + j] = from[i * row + j * column];
    }
}

// For a tile at the edge of c, or whose columns are not adjacent.
OUT_OF_LINE void update_ragged(
    global T* c, long row, long column, const T* sums, int height, int width, T beta
) {
    const int whole = column == 1 ? width / LANES * LANES : 0;
    for (int j = 0; j < whole; j += LANES)
        for (int i = 0; i < height; i++) {
            const Vector sum = LOAD(sums + i * PANEL + j);
            STORE(beta == 0 ? sum : sum + beta * LOAD(c + i * row + j), c + i * row + j);
        }
    for (int j = whole; j < width; j++) {
        global T* to = c + j * column;
        if (beta == 0) {
            UNROLL for (int i = 0; i < ROWS; i++) if (i < height) to[i * row] = sums[i * PANEL + j];
        } else {
            UNROLL for (int i = 0; i < ROWS; i++)
                if (i < height) to[i * row] = sums[i * PANEL + j] + beta * to[i * row];
        }
    }
}

INLINE void multiply_tile(
    global const T* a, long a_row, global const Vector* b, global T* c, long row, long column,
    int height, int width, int depth, T alpha, T beta
) {
    Tally tallies[ROWS][VECTORS];
    global const T* rows[ROWS];
    UNROLL for (int i = 0; i < ROWS; i++) {
        rows[i] = a + min(i, height - 1) * a_row;
        UNROLL for (int j = 0; j < VECTORS; j++) CLEAR(tallies[i][j]);
    }
    global const Vector* across = b;
    for (long step = 0; step < depth; step++, across += VECTORS) {
        UNROLL for (int i = 0; i < ROWS; i++)
            UNROLL for (int j = 0; j < VECTORS; j++)
                ADD_PRODUCT(tallies[i][j], (Vector)rows[i][step], across[j]);
        SETTLE(tallies, VECTORS, step);
    }
    Vector sums[ROWS][VECTORS];
    UNROLL for (int i = 0; i < ROWS; i++)
        UNROLL for (int j = 0; j < VECTORS; j++)
            sums[i][j] = TOTAL(tallies[i][j], rows[i], 1, b + j, VECTORS, depth, width - j * LANES);
    if (width == PANEL && column == 1) {
        UNROLL for (int i = 0; i < ROWS; i++) {
            if (i >= height) break;
            UNROLL for (int j = 0; j < VECTORS; j++) {
                global T* to = c + i * row + j * LANES;
                STORE(beta == 0 ? alpha * sums[i][j] : alpha * sums[i][j] + beta * LOAD(to), to);
            }
        }
    } else {
        T spilled[ROWS * PANEL];
        UNROLL for (int i = 0; i < ROWS; i++)
            UNROLL for (int j = 0; j < VECTORS; j++)
                STORE(alpha * sums[i][j], spilled + i * PANEL + j * LANES);
        update_ragged(c, row, column, spilled, height, width, beta);
    }
}

// The start of one of `shares` even shares of `count`.
INLINE long share_start(long count, long shares, long share) { return count * share / shares; }

// The work-items form a grid of `bands` of rows, by stretches of the panels of all the matrices.
// Each has `room` in `scratch`: for `block` panels of b, and then for a strip of rows of a.
KERNEL product(
    global const T* a, global const T* b, global T* c, const Problem p, T alpha, T beta,
    global T* scratch, long room, long bands, long block, long deepest, long strip
) {
    const long item = get_global_id(0), band = item % bands, stretch = item / bands;
    const long tiles = pieces_of(p.m, ROWS), panels = pieces_of(p.n, PANEL);
    const long top = ROWS * share_start(tiles, bands, band);
    const long bottom = min(ROWS * share_start(tiles, bands, band + 1), p.m);
    const long all = p.batch[0] * p.batch[1] * p.batch[2] * panels;
    const long stretches = get_global_size(0) / bands;
    const long begin = share_start(all, stretches, stretch);
    const int pitch = deepest + LANES;
    global T* packed_b = scratch + item * room;
    global T* packed_a = packed_b + block * deepest * PANEL;

    long matrix = begin / panels, first = begin % panels;
    for (long left = share_start(all, stretches, stretch + 1) - begin; left > 0;) {
        const long count = min(min(block, left), panels - first), west = first * PANEL;
        const int width = min(count * PANEL, p.n - west);
        global const T* own_a = a + MATRIX_START(p, a, matrix);
        global const T* own_b = b + MATRIX_START(p, b, matrix) + west * p.b.column;
        global T* own_c = c + MATRIX_START(p, c, matrix) + west * p.c.column;
        for (long done = 0; done < p.k; done += deepest) {
            const int depth = min(deepest, p.k - done);
            for (int j = 0; j < width; j += PANEL)
                pack(packed_b + j * deepest, PANEL, own_b + done * p.b.row + j * p.b.column,
                     p.b.row, p.b.column, depth, min(PANEL, width - j));
            // Stale subnormal numbers beyond the edge would slow some processors down.
            for (int j = pieces_of(width, LANES); j < count * VECTORS; j++)
                for (int step = 0; step < depth; step++)
                    ((global Vector*)packed_b)[((count - 1) * (deepest - 1) + step) * VECTORS + j] = 0;
            for (long north = top; north < bottom; north += strip) {
                const int height = min(strip, bottom - north);
                global const T* rows = own_a + north * p.a.row + done * p.a.column;
                long apart = p.a.row;
                if (p.a.column != 1) {
                    pack(packed_a, pitch, rows, p.a.row, p.a.column, height, depth);
                    rows = packed_a, apart = pitch;
                }
                for (int i = 0; i < height; i += ROWS)
                    for (int j = 0; j < width; j += PANEL)
                        multiply_tile(
                            rows + i * apart, apart, (global const Vector*)(packed_b + j * deepest),
                            own_c + (north + i) * p.c.row + j * p.c.column, p.c.row, p.c.column,
                            min(ROWS, height - i), min(PANEL, width - j), depth,
                            alpha, done == 0 ? beta : 1);
            }
        }
        left -= count, first += count;
        if (first == panels) matrix++, first = 0;
    }
}
