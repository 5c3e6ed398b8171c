// Multiplies tiles in local memory with ordinary arithmetic, for `tiles.cl`.

// Tiles lie one step of k after another, so that a work-item reads runs of four.
#define KEEPS_ORDER 0
#define BOARD 1
typedef JOIN(T, 4) Run;
typedef T Fragment;

#define ACROSS (TILE_COLUMNS / COLUMNS)
#define DOWN (TILE_ROWS / ROWS)

INLINE int row_of(int i) { return (i / 4 * DOWN + ITEM / ACROSS) * 4 + i % 4; }
INLINE int column_of(int j) { return (j / 4 * ACROSS + ITEM % ACROSS) * 4 + j % 4; }

// Software float64 would take twice the registers if its steps were unrolled.
#if IN_SOFTWARE
#define UNROLL_STEPS _Pragma("nounroll")
#else
#define UNROLL_STEPS UNROLL
#endif

INLINE void multiply_tiles(
    Tally sums[ROWS][COLUMNS], local const T* a, local const T* b, local Fragment* board
) {
    UNROLL_STEPS for (int step = 0; step < DEPTH; step++) {
        T left[ROWS], right[COLUMNS];
        UNROLL for (int i = 0; i < ROWS; i += 4)
            vstore4(*(local const Run*)(a + step * (TILE_ROWS + PAD) + row_of(i)), 0, left + i);
        UNROLL for (int j = 0; j < COLUMNS; j += 4)
            vstore4(*(local const Run*)(b + step * (TILE_COLUMNS + PAD) + column_of(j)), 0, right + j);
        UNROLL for (int i = 0; i < ROWS; i++)
            UNROLL for (int j = 0; j < COLUMNS; j++) ADD_PRODUCT(sums[i][j], left[i], right[j]);
        SETTLE(sums, COLUMNS, step);
    }
}
