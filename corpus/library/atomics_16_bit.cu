//> ushort halves[4]
//> ushort brains[2]
//> ushort cupys[2]
//> ushort flags = 7 7
//> run atomics_16_bit<<<3, 32>>>(halves, brains, cupys, flags)
//> expect halves = 0x5000 0x5000 0x5000 0
//> expect brains = 0x42c0 0x4340
//> expect cupys = 0 0x5200
//> expect flags = 7 9
#include <cuda_bf16.h>
#include <cupy/float16.cuh>

__global__ void atomics_16_bit(half *halves, nv_bfloat162 *brains, float16 *cupys, unsigned short *flags) {
    atomicAdd(halves + blockIdx.x, half(1));
    atomicAdd(brains, __floats2bfloat162_rn(1, 2));
    atomicAdd(cupys + 1, 0.5f);
    atomicCAS(flags, (unsigned short)8, (unsigned short)1);
    atomicCAS(flags + 1, (unsigned short)7, (unsigned short)9);
}
