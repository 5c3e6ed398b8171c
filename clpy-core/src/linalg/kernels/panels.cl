// Factorisations of a panel, which is a few columns of a matrix. A team copies it to scratch
// memory with its columns `pitch` apart, works there, and copies it back.

#define PANEL_PARAMETERS global T* a, const Stack stack, global T* scratch, long room, long pitch
#define P(i, j) panel[(j) * pitch + (i)]

INLINE void copy_panel(global T* a, const Stack stack, long matrix, global T* panel, long pitch,
                       bool is_back) {
    TEAM_SYNC();
    // A CPU takes bands of rows, so that both sides stay in its cache whatever the layout.
    const long band = TEAM == 1 ? 8 : stack.rows;
    for (long top = 0; top < stack.rows; top += band)
        for (long j = 0; j < stack.columns; j++)
            FOR_SHARE(i, top, min(top + band, stack.rows)) {
                if (is_back) a[AT(stack, matrix, i, j)] = P(i, j);
                else P(i, j) = a[AT(stack, matrix, i, j)];
            }
    TEAM_SYNC();
}

// The place of a largest element. NaN is never chosen over a number.
INLINE long find_pivot(local Real* votes, local long* chosen, global const T* x, long count) {
    Real largest = -1;
    long best = 0;
    FOR_SHARE(i, 0, count) if (size_of(x[i]) > largest) largest = size_of(x[i]), best = i;
#if TEAM > 1
    chosen[MEMBER] = best;
    const bool is_largest = team_fold(votes, largest, false) == largest;
    best = chosen[(int)-team_fold(votes, is_largest ? -MEMBER : -TEAM, false)];
#endif
    return best;
}

// LU with row exchanges, in Crout's order. Row j was exchanged with row `pivots[j]`, and the
// product of `diagonal` is the determinant. Those two have `order` elements for each matrix, and
// the panel starts at element `done`.
KERNEL lu_panel(PANEL_PARAMETERS, global long* pivots, global T* diagonal, long order, long done) {
    TEAM_MEMORY;
    local long chosen[TEAM];
    global T* panel = scratch + TEAM_NUMBER * room;
    FOR_EACH_MATRIX(matrix, stack) {
        copy_panel(a, stack, matrix, panel, pitch, false);
        for (int j = 0; j < stack.columns; j++) {
            subtract_combination(&P(j, j), &P(j, 0), pitch, &P(0, j), j, stack.rows - j, SHARED);
            TEAM_SYNC();
            const long best = j + find_pivot(votes, chosen, &P(j, j), stack.rows - j);
            FOR_SHARE(k, 0, stack.columns) {
                const T moved = P(best, k);
                P(best, k) = P(j, k), P(j, k) = moved;
            }
            TEAM_SYNC();
            const T pivot = P(j, j);
            if (MEMBER == 0) {
                pivots[matrix * order + done + j] = done + best;
                diagonal[matrix * order + done + j] = best == j ? pivot : -pivot;
            }
            if (size_of(pivot) != 0) divide(&P(j + 1, j), pivot, stack.rows - j - 1, SHARED);
            FOR_SHARE(k, j + 1, stack.columns) {
                T left = P(j, k);
                for (int i = 0; i < j; i++) left -= times(P(j, i), P(i, k));
                P(j, k) = left;
            }
            TEAM_SYNC();
        }
        copy_panel(a, stack, matrix, panel, pitch, true);
    }
}

// Cholesky's lower factor. A pivot that is not positive becomes NaN. The upper triangle is spoiled.
KERNEL cholesky_panel(PANEL_PARAMETERS) {
    global T* panel = scratch + TEAM_NUMBER * room;
    FOR_EACH_MATRIX(matrix, stack) {
        copy_panel(a, stack, matrix, panel, pitch, false);
        for (int j = 0; j < stack.columns; j++) {
            FOR_SHARE(k, 0, j) P(k, j) = conjugate(P(j, k));
            TEAM_SYNC();
            subtract_combination(&P(j, j), &P(j, 0), pitch, &P(0, j), j, stack.rows - j, SHARED);
            TEAM_SYNC();
            const Real pivot = real_part(P(j, j));
            const T root = from_real(pivot > 0 ? sqrt(pivot) : NAN);
            divide(&P(j + 1, j), root, stack.rows - j - 1, SHARED);
            TEAM_SYNC();
            if (MEMBER == 0) P(j, j) = root;
        }
        copy_panel(a, stack, matrix, panel, pitch, true);
    }
}

// Turns `x` into the vector v, starting with 1, for which I - conj(tau) v v* takes x to `beta`
// times the first axis. Returns tau. The signs are LAPACK's.
INLINE T make_reflector(local Real* votes, global T* x, long count, Real* beta) {
    const T head = x[0];
    const Real below = team_fold(votes, largest_size(x + 1, count - 1, SHARED), false);
    const Real factor = balancing_factor(larger(below, size_of(head * (Real)0.5f)));
    multiply(x + 1, factor, count - 1, SHARED);
    const T alpha = head * factor;
    const Real own = real_part(inner_product(x + 1, x + 1, count - 1, SHARED));
    const Real squares = team_fold(votes, own, true);
    const Real length = -copysign(sqrt(squares + squared_magnitude(alpha)), real_part(alpha));
    const bool is_done = below == 0 && imaginary_part(head) == 0;
    if (!is_done) divide(x + 1, alpha - from_real(length), count - 1, SHARED);
    if (MEMBER == 0) x[0] = from_real(1);
    TEAM_SYNC();
    *beta = is_done ? real_part(head) : length / factor;
    return is_done ? from_real(0) : (from_real(length) - alpha) / length;
}

// Householder's QR. The panel gets R, with the reflectors below it. Their product is I - V W V*:
// `vectors` gets V by columns, and `weights` gets the upper triangular W by rows.
KERNEL qr_panel(PANEL_PARAMETERS, global T* vectors, global T* weights) {
    TEAM_MEMORY;
    const long rows = stack.rows, columns = stack.columns;
    global T* panel = scratch + TEAM_NUMBER * room;
    FOR_EACH_MATRIX(matrix, stack) {
        global T* w = weights + matrix * columns * columns;
        copy_panel(a, stack, matrix, panel, pitch, false);
        for (int j = 0; j < columns; j++) {
            Real beta;
            const T tau = make_reflector(votes, &P(j, j), rows - j, &beta);
            // Until they are used, the products with earlier vectors lie below W's diagonal.
            for (int other = 0; other < columns - 1; other++) {
                const int k = other + (other >= j);
                global T *v = &P(j, j), *y = &P(j, k);
                const T overlap = team_sum(votes, inner_product(v, y, rows - j, SHARED));
                if (k < j && MEMBER == 0) w[j * columns + k] = conjugate(overlap);
                if (k > j && size_of(tau) != 0)
                    subtract_multiple(y, v, times(conjugate(tau), overlap), rows - j, SHARED);
            }
            TEAM_SYNC();
            FOR_SHARE(i, 0, j) {
                T sum = 0;
                for (int k = i; k < j; k++) sum += times(w[i * columns + k], w[j * columns + k]);
                w[i * columns + j] = -times(tau, sum);
            }
            FOR_SHARE(i, 0, rows)
                vectors[(matrix * columns + j) * rows + i] = i < j ? from_real(0) : P(i, j);
            TEAM_SYNC();
            FOR_SHARE(k, 0, j + 1) w[j * columns + k] = k == j ? tau : from_real(0);
            if (MEMBER == 0) P(j, j) = from_real(beta);
        }
        copy_panel(a, stack, matrix, panel, pitch, true);
    }
}
