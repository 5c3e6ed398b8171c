//> float x = 1.5 -0.25
//> float out[19]
//> run half_arithmetic<<<1, 1>>>(x, out)
//> expect out = 1.25 1.75 -0.375 -6 -1.5 2 1 0 2048 1.25 1.25 2.25 1.5 8 -4 -1 3 255 2050
#include <cuda_fp16.h>

__global__ void half_arithmetic(const float *x, float *out) {
    half a = x[0], b = x[1];
    *out++ = a + b;
    *out++ = a - b;
    *out++ = a * b;
    *out++ = a / b;
    *out++ = -a;
    *out++ = __hfma(a, a, b);
    *out++ = __hadd_sat(a, a);
    *out++ = __hfma_relu(a, b, b);
    *out++ = half(2048) + half(1);
    *out++ = a += b;
    *out++ = a++;
    *out++ = a;
    *out++ = hsqrt(a);
    *out++ = hexp2(half(3));
    *out++ = hrcp(b);
    *out++ = hfloor(b);
    *out++ = __half2int_ru(a);
    *out++ = (unsigned char)half(300);
    *out++ = __hfma(half(3), half(683), half(0x1p-14f));
}
