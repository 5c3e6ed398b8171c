// LU and its solutions for many matrices of order N, each in the registers of one work-item.

#define EACH(i, first) UNROLL for (int i = 0; i < N; i++) if (i >= (first))

INLINE void exchange_if(bool wanted, T* a, T* b) {
    const T first = *a, second = *b;
    *a = wanted ? second : first;
    *b = wanted ? first : second;
}

// `x` gets the solutions for `b`, or else the inverses. The product of each row of `diagonal` is a
// determinant.
KERNEL solve_tiny(global const T* a, const Stack stack, global const T* b, const Stack sides,
                  long is_inverse, global T* x, global T* diagonal) {
    FOR_EACH(matrix, stack.count) {
        T m[N][N];
        int pivots[N];
        EACH(i, 0) EACH(j, 0) m[i][j] = a[AT(stack, matrix, i, j)];
        EACH(j, 0) {
            Real largest = size_of(m[j][j]);
            pivots[j] = j;
            EACH(i, j + 1) {
                const bool is_larger = size_of(m[i][j]) > largest;
                largest = is_larger ? size_of(m[i][j]) : largest;
                pivots[j] = is_larger ? i : pivots[j];
            }
            // The multipliers stay where they were made, as each exchange is replayed in its turn.
            EACH(i, j + 1) EACH(k, j) exchange_if(pivots[j] == i, &m[j][k], &m[i][k]);
            diagonal[matrix * N + j] = m[j][j] * (pivots[j] == j ? (Real)1 : (Real)-1);
            EACH(i, j + 1) {
                m[i][j] = over(m[i][j], largest == 0 ? from_real(1) : m[j][j]);
                EACH(k, j + 1) m[i][k] -= times(m[i][j], m[j][k]);
            }
        }
        for (long column = 0; column < sides.columns; column++) {
            T y[N];
            EACH(i, 0) y[i] = is_inverse ? from_real(i == column) : b[AT(sides, matrix, i, column)];
            EACH(j, 0) {
                EACH(i, j + 1) exchange_if(pivots[j] == i, y + j, y + i);
                EACH(i, j + 1) y[i] -= times(m[i][j], y[j]);
            }
            EACH(back, 0) {
                const int i = N - 1 - back;
                EACH(k, i + 1) y[i] -= times(m[i][k], y[k]);
                y[i] = over(y[i], m[i][i]);
                x[(matrix * N + i) * sides.columns + column] = y[i];
            }
        }
    }
}
