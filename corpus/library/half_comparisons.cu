//> float x = 1 2 nan
//> int out[14]
//> run half_comparisons<<<1, 1>>>(x, out)
//> expect out = 1 0 0 1 0 1 0 1 -1 2 1 0x8000 0xffff 1
#include <cuda_fp16.h>

__global__ void half_comparisons(const float *x, int *out) {
    half one = x[0], two = x[1], nan = x[2];
    *out++ = one < two;
    *out++ = one >= two;
    *out++ = nan == nan;
    *out++ = nan != nan;
    *out++ = __hne(nan, one);
    *out++ = __hltu(nan, one);
    *out++ = __hgeu(one, two);
    *out++ = __hisnan(nan);
    *out++ = __hisinf(-CUDART_INF_FP16);
    *out++ = __hmax(nan, two);
    *out++ = __hisnan(__hmin_nan(nan, two));
    *out++ = __half_as_ushort(__hmin(CUDART_ZERO_FP16, CUDART_NEG_ZERO_FP16));
    *out++ = __hlt2_mask(half2(one, two), half2(two, one));
    *out++ = half2(one, two) == half2(one, two);
}
