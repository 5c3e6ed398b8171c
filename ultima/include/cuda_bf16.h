// `__nv_bfloat16`, which is the upper half of a float, and `__nv_bfloat162`.
#pragma once
#include <cuda_fp16.h>

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#pragma clang force_cuda_host_device begin
namespace __ultima::brain16 {

float widen(unsigned short) __opencl("as_float((uint)$0 << 16)");

// The bias carries into the upper half when the magnitude must be rounded up.
inline unsigned short narrow(float x, unsigned bias) { return isnan(x) ? 0x7fff : (__float_as_uint(x) + bias) >> 16; }
inline unsigned short narrow_rn(float x) { return narrow(x, 0x7fff + (__float_as_uint(x) >> 16 & 1)); }
inline unsigned short narrow_rz(float x) { return narrow(x, 0); }
inline unsigned short narrow_ru(float x) { return narrow(x, signbit(x) ? 0 : 0xffff); }
inline unsigned short narrow_rd(float x) { return narrow(x, signbit(x) ? 0xffff : 0); }

}  // namespace __ultima::brain16
#pragma clang force_cuda_host_device end

#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __ultima_no_conversions
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __ultima_no_operators
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __ultima_no_pair_operators
#endif
#define __H __nv_bfloat16
#define __H2 __nv_bfloat162
#define __named(before, after) before##bfloat16##after
#define __ultima_format __ultima::brain16
#include <ultima/small_float.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
