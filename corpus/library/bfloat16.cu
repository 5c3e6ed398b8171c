//> float x = 257 1.5 nan
//> float out[11]
//> run bfloat16<<<1, 1>>>(x, out)
//> expect out = 256 258 -258 260 2.25 3.75 16320 3 1.5 nan inf
#include <cuda_bf16.h>

__global__ void bfloat16(const float *x, float *out) {
    nv_bfloat16 a = x[1];
    *out++ = __float2bfloat16(x[0]);
    *out++ = __float2bfloat16_ru(x[0]);
    *out++ = __float2bfloat16_rd(-x[0]);
    *out++ = __int2bfloat16_rn(259);
    *out++ = a * a;
    *out++ = __hfma(a, a, a);
    *out++ = __bfloat16_as_ushort(a);
    *out++ = __high2float(__floats2bfloat162_rn(1, 2) * __bfloat162bfloat162(a));
    *out++ = nv_bfloat16(half(x[1]));
    *out++ = __float2bfloat16(x[2]);
    *out++ = __float2bfloat16(3.4e38f);
}
