// Products of many tiny matrices, whose sizes are M, N and K. A work-item takes each one whole.

KERNEL tiny_products(
    global const T* a, global const T* b, global T* c, const Problem p, T alpha, T beta
) {
    FOR_EACH(matrix, p.batch[0] * p.batch[1] * p.batch[2]) {
        global const T* own_a = a + MATRIX_START(p, a, matrix);
        global const T* own_b = b + MATRIX_START(p, b, matrix);
        global T* own_c = c + MATRIX_START(p, c, matrix);
        T right[K][N];
        UNROLL for (int step = 0; step < K; step++)
            UNROLL for (int j = 0; j < N; j++) right[step][j] = own_b[step * p.b.row + j * B_COLUMN];
        UNROLL for (int i = 0; i < M; i++) {
            T sums[N] = {0};
            UNROLL for (int step = 0; step < K; step++) {
                const T left = own_a[i * p.a.row + step * p.a.column];
                UNROLL for (int j = 0; j < N; j++) sums[j] += left * right[step][j];
            }
            global T* to = own_c + i * p.c.row;
            UNROLL for (int j = 0; j < N; j++) sums[j] *= alpha;
            if (beta != 0) UNROLL for (int j = 0; j < N; j++) sums[j] += beta * to[j * C_COLUMN];
            UNROLL for (int j = 0; j < N; j++) to[j * C_COLUMN] = sums[j];
        }
    }
}
