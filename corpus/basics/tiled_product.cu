// Row r of the product of (r + 1) in every column and the matrix whose rows are all 0..8.
//> float a = 1*8 2*8 3*8 4*8 5*8 6*8 7*8 8*8
//> float b = (0..8)*8
//> float c[64]
//> run multiply<<<2x2, 4x4>>>(a, b, c, 8)
//> expect c = 0..64:8 0..128:16 0..192:24 0..256:32 0..320:40 0..384:48 0..448:56 0..512:64
#define TILE 4

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; ++k) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}
