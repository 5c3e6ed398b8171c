//> float x = 1 2 nan
//> int out[10]
//> run complex_order<<<1, 1>>>(x, out)
//> expect out = 1 0 1 1 0 1 1 2 -5 -2
#include <cupy/complex.cuh>

__global__ void complex_order(const float *x, int *out) {
    complex<float> a(x[0], x[1]), b(x[1], -5), nan(7, x[2]);
    *out++ = a < b;
    *out++ = b <= a;
    *out++ = a < complex<float>(1, 3);
    *out++ = a > 1.0f;
    *out++ = a < nan || a >= nan;
    *out++ = a == a && a != b;
    *out++ = isnan(nan) && !isfinite(nan) && !isinf(nan);
    *out++ = max(a, b).real();
    *out++ = min(nan, b).imag();
    *out++ = rint(b / 2.0f).imag();
}
