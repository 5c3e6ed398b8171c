// Each input is just above a tie, which rounding to float first would hide.
//> double x = 1.0004882812509095 1.0039062500009095
//> ushort out[3]
//> run half_from_double<<<1, 1>>>(x, out)
//> expect out = 0x3c01 0xbc01 0x3f81
#include <cuda_bf16.h>

__global__ void half_from_double(const double *x, unsigned short *out) {
    *out++ = __half_as_ushort(__double2half(x[0]));
    *out++ = __half_as_ushort(half(-x[0]));
    *out++ = __bfloat16_as_ushort(__double2bfloat16(x[1]));
}
