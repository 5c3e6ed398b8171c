// Each matrix of a stack is given to a team: one work-item, or a whole work-group on a GPU.
// Elements are of type T, and nothing is contracted, so that equal rows cancel exactly.

// In elements.
typedef struct { long start, next, row, column, count, rows, columns; } Stack;

#define AT(stack, matrix, i, j) \
    (stack.start + (matrix) * stack.next + (i) * stack.row + (j) * stack.column)

#if TEAM == 1
#define MEMBER 0
#define FOR_EACH_MATRIX(matrix, stack) FOR_EACH(matrix, stack.count)
#define TEAM_NUMBER get_global_id(0)
#define TEAM_SYNC()
#define TEAM_MEMORY local Real* const votes = 0
#else
#define MEMBER ITEM
#define FOR_EACH_MATRIX(matrix, stack) \
    for (long matrix = get_group_id(0); matrix < stack.count; matrix += get_num_groups(0))
#define TEAM_NUMBER get_group_id(0)
#define TEAM_SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define TEAM_MEMORY local Real votes[TEAM]
#endif

#define FOR_SHARE(i, first, end) for (long i = (first) + MEMBER; i < (end); i += TEAM)

#if IS_COMPLEX
INLINE T from_real(Real x) { return (T)(x, 0); }
INLINE Real real_part(T z) { return z.x; }
INLINE Real imaginary_part(T z) { return z.y; }
#else
INLINE T from_real(Real x) { return x; }
INLINE Real real_part(T x) { return x; }
INLINE Real imaginary_part(T x) { return 0; }
#endif

// Within a factor of the magnitude, and far cheaper.
INLINE Real size_of(T z) {
    return IS_COMPLEX ? fabs(real_part(z)) + fabs(imaginary_part(z)) : fabs(real_part(z));
}

// The larger, or NaN if either is.
INLINE Real larger(Real a, Real b) { return a > b || a != a ? a : b; }

// Every member gets the sum, or the largest, of the members' values.
INLINE Real team_fold(local Real* votes, Real value, bool is_sum) {
#if TEAM > 1
    votes[MEMBER] = value;
    TEAM_SYNC();
    for (int apart = TEAM / 2; apart > 0; apart /= 2) {
        if (MEMBER < apart) {
            const Real a = votes[MEMBER], b = votes[MEMBER + apart];
            votes[MEMBER] = is_sum ? a + b : larger(a, b);
        }
        TEAM_SYNC();
    }
    value = votes[0];
    TEAM_SYNC();
#endif
    return value;
}

INLINE T team_sum(local Real* votes, T value) {
#if IS_COMPLEX
    const Real real = team_fold(votes, value.x, true);
    return (T)(real, team_fold(votes, value.y, true));
#else
    return team_fold(votes, value, true);
#endif
}
