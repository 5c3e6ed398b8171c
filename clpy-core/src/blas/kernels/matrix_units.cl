// Multiplies float16 or float64 tiles in local memory on NVIDIA's matrix units, for `tiles.cl`.
//
// Eight warps lie two down and four across. A fragment is a warp's hold on 16 lines (rows of a,
// or columns of b) by STEP of k. SPLIT uses two instructions of an older GPU in place of one.
// Without PTX, each instruction is emulated as the ISA describes it, for tests on other devices.

#define KEEPS_ORDER 1
#define WARP (ITEM / 32)
#define LANE (ITEM % 32)
#define QUAD (LANE / 4)
#define IN_QUAD (LANE % 4)
#define WARP_ROW (WARP / 4 * (TILE_ROWS / 2))
#define WARP_COLUMN (WARP % 4 * (TILE_COLUMNS / 4))

INLINE int row_of(int i) { return WARP_ROW + 8 * i + QUAD; }
INLINE int column_of(int j) { return WARP_COLUMN + j / 2 * 8 + 2 * IN_QUAD + j % 2; }

INLINE int position(int line, int step, int lines, bool along_k) {
    return along_k ? line * (DEPTH + PAD) + step : step * (lines + PAD) + line;
}

#if HALVES

// Four 8 by 8 matrices: the first and second eight lines, and then the same for the next eight of k.
typedef uint4 Fragment;
#define STEP 16

// The eight elements that `lane` points `ldmatrix` at.
INLINE local const In* pointed(local const In* tile, int lines, bool along_k, int lane) {
    const int line = lane / 8 % 2 * 8, step = lane / 16 * 8;
    return tile + (along_k ? position(line + lane % 8, step, lines, true)
                           : position(line, step + lane % 8, lines, false));
}

INLINE Fragment fragment(local const In* tile, int lines, bool along_k) {
    uint r[4];
#if PTX
    const uint address = (uint)(size_t)pointed(tile, lines, along_k, LANE);
#define LDMATRIX(form)                                                                     \
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(address) : "memory")
    if (along_k) LDMATRIX("");
    else LDMATRIX(".trans");
#else
    for (int matrix = 0; matrix < 4; matrix++) {
        r[matrix] = 0;
        for (int part = 0; part < 2; part++) {
            const int within = 2 * IN_QUAD + part;
            const int row = along_k ? QUAD : within, column = along_k ? within : QUAD;
            r[matrix] |= (uint)pointed(tile, lines, along_k, 8 * matrix + row)[column] << 16 * part;
        }
    }
#endif
    return (uint4)(r[0], r[1], r[2], r[3]);
}

#if PTX
INLINE void multiply_add(T* upper, T* lower, Fragment a, Fragment b, bool second) {
    const uint near = second ? b.y : b.x, far = second ? b.w : b.z;
#define SUMS "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
#if SPLIT
#define MMA(top, bottom, right)                                                    \
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "           \
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"         \
                     : SUMS : "r"(top), "r"(bottom), "r"(right))
    MMA(a.x, a.y, near);
    MMA(a.z, a.w, far);
#else
    __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : SUMS : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(near), "r"(far));
#endif
}
#else
T held(local const Fragment* warp, int line, int step) {
    local const uint* registers = (local const uint*)(warp + line % 8 * 4 + step % 8 / 2);
    return widen(registers[step / 8 * 2 + line / 8] >> 16 * (step % 2));
}
#endif

#else

// One element from each of the first and second eight lines.
typedef double2 Fragment;
#define STEP 4

INLINE Fragment fragment(local const In* tile, int lines, bool along_k) {
    return (double2)(tile[position(QUAD, IN_QUAD, lines, along_k)],
                     tile[position(QUAD + 8, IN_QUAD, lines, along_k)]);
}

#if PTX
INLINE void multiply_add(T* upper, T* lower, Fragment a, Fragment b, bool second) {
    const double right = second ? b.y : b.x;
#if SPLIT
#define MMA(sums, left)                                                                         \
    __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};" \
                     : "+d"(sums[0]), "+d"(sums[1]) : "d"(left), "d"(right))
    MMA(upper, a.x);
    MMA(lower, a.y);
#else
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
                     : "d"(a.x), "d"(a.y), "d"(right));
#endif
}
#else
T held(local const Fragment* warp, int line, int step) {
    return ((local const double*)(warp + line % 8 * 4 + step))[line / 8];
}
#endif

#endif

#if PTX
#define BOARD 1
#define EACH UNROLL for
#define MULTIPLY_ADD(upper, lower, a, b, second) multiply_add(upper, lower, a, b, second)
#else
#define BOARD (2 * GROUP)
#define EACH _Pragma("nounroll") for
#define MULTIPLY_ADD(upper, lower, a, b, second) emulate(upper, lower, a, b, second, board)

// The lanes show each other their fragments on the board.
INLINE void emulate(T* upper, T* lower, Fragment a, Fragment b, bool second, local Fragment* board) {
    board[ITEM] = a, board[GROUP + ITEM] = b;
    SYNC();
    local const Fragment* warp = board + 32 * WARP;
    EACH (int step = 0; step < STEP; step++)
        EACH (int j = 0; j < 2; j++) {
            const T right = held(warp + GROUP, 8 * second + 2 * IN_QUAD + j, step);
            upper[j] += held(warp, QUAD, step) * right;
            lower[j] += held(warp, QUAD + 8, step) * right;
        }
    SYNC();
}
#endif

INLINE void multiply_tiles(
    T sums[ROWS][COLUMNS], local const In* a, local const In* b, local Fragment* board
) {
    EACH (int step = 0; step < DEPTH; step += STEP) {
        Fragment right[COLUMNS / 4];
        EACH (int j = 0; j < COLUMNS / 4; j++) {
            const int start = position(WARP_COLUMN + 16 * j, step, TILE_COLUMNS, B_ALONG_K);
            right[j] = fragment(b + start, TILE_COLUMNS, B_ALONG_K);
        }
        EACH (int i = 0; i < ROWS; i += 2) {
            const int start = position(WARP_ROW + 8 * i, step, TILE_ROWS, A_ALONG_K);
            const Fragment left = fragment(a + start, TILE_ROWS, A_ALONG_K);
            EACH (int j = 0; j < COLUMNS; j += 2)
                MULTIPLY_ADD(sums[i] + j, sums[i + 1] + j, left, right[j / 4], j % 4 != 0);
        }
    }
}
