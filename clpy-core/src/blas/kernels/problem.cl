// c = alpha * a * b + beta * c, for stacks of matrices with any strides. Sums are of type T.

// A product is one operation, so it may use fused multiply-adds.
#pragma OPENCL FP_CONTRACT ON

// In elements.
typedef struct { long start, batch[3], row, column; } Layout;

// a is m by k, and b is k by n.
typedef struct { long m, n, k, batch[3]; Layout a, b, c; } Problem;

#define MATRIX_START(problem, layout, matrix) \
    matrix_start(problem.layout, problem.batch[1], problem.batch[2], matrix)

INLINE long matrix_start(Layout layout, long middle, long inner, long matrix) {
    if (matrix < inner) return layout.start + matrix * layout.batch[2];
    const long run = quotient(matrix, inner), outer = quotient(run, middle);
    return layout.start + outer * layout.batch[0] + (run - outer * middle) * layout.batch[1]
        + (matrix - run * inner) * layout.batch[2];
}
