// Eigenvalues of small Hermitian matrices, and singular values of small matrices, by Jacobi's
// rotations. Both rotate pairs of columns until a Hermitian matrix is diagonal: the matrix itself,
// whose rows are then rotated too, or the matrix of its columns' inner products.

#define MOST_SWEEPS 60

typedef struct {
    Real cosine;
    T sine;
    // The pair's diagonal elements afterwards.
    Real first, second;
} Rotation;

// The rotation that makes [[a, b], [conj(b), d]] diagonal. Its sine is zero if there is no need.
INLINE Rotation rotation_for(Real a, T b, Real d, Real tolerance) {
    const Real coupling = squared_magnitude(b), gap = d - a;
    const Real negligible = EPSILON * EPSILON / 16;
    Rotation rotation = {1, from_real(0), a, d};
    if (coupling > tolerance * tolerance * fabs(a * d) && coupling > negligible * negligible) {
        const Real ratio = 2 / (gap + copysign(sqrt(gap * gap + 4 * coupling), gap));
        const Real shift = ratio * coupling;
        rotation.cosine = 1 / sqrt(1 + ratio * shift);
        rotation.sine = b * (ratio * rotation.cosine);
        rotation.first -= shift, rotation.second += shift;
    }
    return rotation;
}

// Written as small changes, because a cosine that has rounded to one would lengthen the vectors.
INLINE void rotate_pair(global T* x, global T* y, long stride, long count, Real cosine, T sine) {
    const Real fall = squared_magnitude(sine) / (1 + cosine);
    long i = 0;
    FOR_VECTORS(i, stride == 1 ? count : 0) {
        const Vector a = LOAD(x + i), b = LOAD(y + i);
        STORE(x + i, a - (scaled(b, conjugate(sine)) + a * fall));
        STORE(y + i, b + (scaled(a, sine) - b * fall));
    }
    for (; i < count; i++) {
        const T a = x[i * stride], b = y[i * stride];
        x[i * stride] = a - (times(b, conjugate(sine)) + a * fall);
        y[i * stride] = b + (times(a, sine) - b * fall);
    }
}

// A round robin, with a bye if n is odd. No two pairs of a round share a column.
INLINE int2 pair_of(int n, int round, int pair) {
    const int circle = (n - 1) | 1, seat = pair + (n & 1);
    const int ahead = round + seat, behind = round - seat;
    return (int2)(ahead < circle ? ahead : ahead - circle,
                  seat == 0 ? circle : behind < 0 ? behind + circle : behind);
}

// `values` gets the eigenvalues from the lower triangle in increasing order, or the singular values
// in decreasing order. `vectors`, if wanted, gets the eigenvectors or the right singular vectors,
// each as adjacent elements. A matrix that is not finite gives NaN.
KERNEL jacobi(global const T* a, const Stack stack, global T* scratch, long room,
              long is_hermitian, global Real* values, long wants_vectors, global T* vectors) {
    TEAM_MEMORY;
    const int m = stack.rows, n = stack.columns;
    // Below each column is that of the product of the rotations, so that they turn as one.
    const int pitch = m + (wants_vectors ? n : 0);
    const Real tolerance = EPSILON * (is_hermitian ? (Real)0.5f : 1 + sqrt((Real)m) / 2);
    global T* w = scratch + TEAM_NUMBER * room;
#define W(i, j) w[(j) * pitch + (i)]
    FOR_EACH_MATRIX(matrix, stack) {
        Real largest = 0;
        FOR_SHARE(j, 0, n) {
            for (int i = 0; i < m; i++) {
                const bool is_mirrored = is_hermitian && i < j;
                const T x = a[is_mirrored ? AT(stack, matrix, j, i) : AT(stack, matrix, i, j)];
                W(i, j) = is_mirrored ? conjugate(x) : x;
            }
            if (is_hermitian) W(j, j) = from_real(real_part(W(j, j)));
            for (int i = m; i < pitch; i++) W(i, j) = from_real(i - m == j);
            largest = larger(largest, largest_size(&W(0, j), m, ALONE));
        }
        largest = team_fold(votes, largest, false);
        const Real factor = balancing_factor(largest);
        FOR_SHARE(j, 0, n) multiply(&W(0, j), factor, m, ALONE);
        TEAM_SYNC();

        bool is_settled = false;
        for (int sweep = 0; sweep < MOST_SWEEPS && isfinite(largest) && !is_settled; sweep++) {
            Real has_turned = 0;
            for (int round = 0; round < ((n - 1) | 1); round++) {
                Rotation own[(LARGEST / 2 + TEAM - 1) / TEAM];
                FOR_SHARE(pair, 0, n / 2) {
                    const int2 c = pair_of(n, round, pair);
                    global T *x = &W(0, c.x), *y = &W(0, c.y);
                    own[pair / TEAM] = rotation_for(
                        real_part(is_hermitian ? x[c.x] : inner_product(x, x, m, ALONE)),
                        is_hermitian ? y[c.x] : inner_product(x, y, m, ALONE),
                        real_part(is_hermitian ? y[c.y] : inner_product(y, y, m, ALONE)),
                        tolerance);
                }
                FOR_SHARE(pair, 0, n / 2) {
                    const int2 c = pair_of(n, round, pair);
                    const Rotation r = own[pair / TEAM];
                    if (size_of(r.sine) == 0) continue;
                    rotate_pair(&W(0, c.x), &W(0, c.y), 1, pitch, r.cosine, r.sine);
                    has_turned = 1;
                }
                TEAM_SYNC();
                FOR_SHARE(pair, 0, is_hermitian ? n / 2 : 0) {
                    const int2 c = pair_of(n, round, pair);
                    const Rotation r = own[pair / TEAM];
                    if (size_of(r.sine) == 0) continue;
                    rotate_pair(&W(c.x, 0), &W(c.y, 0), pitch, n, r.cosine, conjugate(r.sine));
                    W(c.x, c.x) = from_real(r.first), W(c.y, c.y) = from_real(r.second);
                    W(c.x, c.y) = W(c.y, c.x) = from_real(0);
                }
                TEAM_SYNC();
            }
            is_settled = team_fold(votes, has_turned, false) == 0;
        }

        // The top of each column becomes the key that it is sorted by.
        FOR_SHARE(j, 0, n) {
            Real key = real_part(W(j, j));
            if (!is_hermitian) {
                const Real own_factor = balancing_factor(largest_size(&W(0, j), m, ALONE));
                multiply(&W(0, j), own_factor, m, ALONE);
                key = -sqrt(real_part(inner_product(&W(0, j), &W(0, j), m, ALONE))) / own_factor;
            }
            W(0, j) = from_real(is_settled ? key : 0);
        }
        TEAM_SYNC();
        FOR_SHARE(j, 0, n) {
            const Real key = real_part(W(0, j));
            long place = matrix * n;
            for (int k = 0; k < n; k++)
                place += real_part(W(0, k)) < key || (real_part(W(0, k)) == key && k < j);
            values[place] = is_settled ? (is_hermitian ? key : -key) / factor : NAN;
            for (int i = m; i < pitch; i++)
                vectors[place * n + i - m] = is_settled ? W(i, j) : from_real(NAN);
        }
        TEAM_SYNC();
    }
}
