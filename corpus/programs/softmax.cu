// A warp for each row, in blocks of two warps. Row r holds r in every column but one, which is ln 4 larger.
//> float x = 1.38629436 0*36 1*36 2.38629436 2*18 3.38629436 2*18
//> float y[111]
//> run softmax<<<2, 64>>>(x, y, 3, 37)
//> expect y within 1e-5 = 0.1 0.025*36 0.025*36 0.1 0.025*18 0.1 0.025*18
template <class Operation> __device__ float across_warp(float value, Operation operation) {
    for (int flip = 16; flip > 0; flip >>= 1) value = operation(value, __shfl_xor_sync(0xffffffff, value, flip));
    return value;
}

__global__ void softmax(const float *x, float *y, int rows, int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    x += row * columns, y += row * columns;
    float largest = -1e30f, sum = 0;
    for (int i = lane; i < columns; i += 32) largest = fmaxf(largest, x[i]);
    largest = across_warp(largest, [](float a, float b) { return fmaxf(a, b); });
    for (int i = lane; i < columns; i += 32) sum += expf(x[i] - largest);
    sum = across_warp(sum, [](float a, float b) { return a + b; });
    for (int i = lane; i < columns; i += 32) y[i] = expf(x[i] - largest) / sum;
}
