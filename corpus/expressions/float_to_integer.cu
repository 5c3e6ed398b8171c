// A GPU clamps what does not fit, and turns NaN into 0.
//> float x = 2.9 -2.9 3e10 -3e10 nan
//> int as_int[5]
//> uint as_unsigned[5]
//> run convert<<<1, 5>>>(x, as_int, as_unsigned)
//> expect as_int = 2 -2 2147483647 -2147483648 0
//> expect as_unsigned = 2 0 4294967295 0 0
__global__ void convert(const float *x, int *as_int, unsigned *as_unsigned) {
    as_int[threadIdx.x] = x[threadIdx.x];
    as_unsigned[threadIdx.x] = unsigned(x[threadIdx.x]);
}
