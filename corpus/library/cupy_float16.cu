//> float x = 2048 1 nan
//> float out[14]
//> run cupy_float16<<<1, 1>>>(x, out)
//> expect out = 2049 2048 1.5 3 2048 2 1 1 2047 3.001953125 -2048 768 3 16896
#include <cupy/bfloat16.cuh>
#include <cupy/float16.cuh>

__global__ void cupy_float16(const float *x, float *out) {
    float16 a = x[0], b = x[1];
    *out++ = a + b;
    *out++ = float16(a + b);
    *out++ = b += 0.5;
    *out++ = b = 3;
    *out++ = max(a, b);
    *out++ = sqrt(float16(4));
    *out++ = isnan(float16(x[2]));
    *out++ = signbit(-b);
    *out++ = nextafter(a, b);
    *out++ = nextafter(b, a);
    *out++ = copysign(a, float16(-1));
    *out++ = bfloat16(b) * bfloat16(257);
    *out++ = _floor_divide(bfloat16(7), bfloat16(2));
    *out++ = b > 2 ? b.to_bits() : 0;
}
