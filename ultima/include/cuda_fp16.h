// `half` and `half2`. OpenCL converts them on every device, also without cl_khr_fp16.
#pragma once
#include <ultima/narrowing.h>

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#pragma clang force_cuda_host_device begin
namespace __ultima::binary16 {

float load(const unsigned short *) __opencl("vload_half(0, (const $S0 half *)$0)");
inline float widen(unsigned short bits) { return load(&bits); }

#define __ultima_narrow(mode, suffix, ...)                                                                  \
    void store_##mode(float, unsigned short *) __opencl_effect("vstore_half_" suffix "($0, 0, ($S1 half *)$1)"); \
    inline unsigned short narrow_##mode(float x) {                                                          \
        unsigned short bits;                                                                                \
        store_##mode(x, &bits);                                                                             \
        return bits;                                                                                        \
    }
__ultima_each_mode(__ultima_narrow, )

}  // namespace __ultima::binary16
#pragma clang force_cuda_host_device end

#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __ultima_no_conversions
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __ultima_no_operators
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __ultima_no_pair_operators
#endif
#define __H __half
#define __H2 __half2
#define __named(before, after) before##half##after
#define __ultima_format __ultima::binary16
#include <ultima/small_float.h>

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
