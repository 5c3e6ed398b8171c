// The first two inputs lie halfway between two halves.
//> float x = 1.00048828125 1.00146484375 65520
//> ushort out[11]
//> run half_rounding<<<1, 1>>>(x, out)
//> expect out = 0x3c00 0x3c02 0x3c01 0xbc01 0x3c01 0x7c00 0x7bff 1 0x6800 0x6801 0x7bff
#include <cuda_fp16.h>

__global__ void half_rounding(const float *x, unsigned short *out) {
    *out++ = __half_as_ushort(__float2half(x[0]));
    *out++ = __half_as_ushort(__float2half_rn(x[1]));
    *out++ = __half_as_ushort(__float2half_ru(x[0]));
    *out++ = __half_as_ushort(__float2half_rd(-x[0]));
    *out++ = __half_as_ushort(__float2half_rz(x[1]));
    *out++ = __half_as_ushort(__float2half(x[2]));
    *out++ = __half_as_ushort(__float2half_rz(x[2]));
    *out++ = __half_as_ushort(__float2half(0x1p-24f));
    *out++ = __half_as_ushort(__int2half_rn(2049));
    *out++ = __half_as_ushort(__int2half_ru(2049));
    *out++ = __half_as_ushort(__ll2half_rz(1ll << 60));
}
