//> ushort x = 0x3c00 0x4000 0x4200 0x4400
//> float out[16]
//> run half_pairs<<<1, 1>>>(x, out)
//> expect out = 4 6 3 8 6 12 2 1 1 3 0 1 -2 14 0.5 1
#include <cuda_fp16.h>

static_assert(sizeof(half) == 2 && sizeof(half2) == 4 && alignof(half2) == 4);

__global__ void half_pairs(const half *x, float2 *out) {
    half2 a = *(const half2 *)x, b = __ldg((const half2 *)x + 1);
    *out++ = __half22float2(a + b);
    *out++ = __half22float2(__hmul2(a, b));
    *out++ = __half22float2(__hfma2(a, b, b));
    *out++ = __half22float2(__lowhigh2highlow(a));
    *out++ = __half22float2(__lows2half2(a, b));
    *out++ = __half22float2(__hge2(a, __float2half2_rn(1.5f)));
    *out++ = __half22float2(__hcmadd(a, b, b));
    *out++ = __half22float2(__h2div(a, __half2half2(__high2half(a))));
}
