// Conversions between numbers in each rounding mode, such as `__float2int_rn`.
#pragma once
#pragma clang force_cuda_host_device begin

#define __ultima_each_mode(define, ...)                             \
    define(rn, "rte", __VA_ARGS__) define(rz, "rtz", __VA_ARGS__)   \
    define(ru, "rtp", __VA_ARGS__) define(rd, "rtn", __VA_ARGS__)
#define __ultima_convert(mode, suffix, name, From, To, text) To name##_##mode(From) __opencl("convert_" text "_" suffix);
// Where either side has 64 bits, NaN becomes the integer with only its top bit set.
#define __ultima_convert_wide(mode, suffix, name, From, To, text) \
    To name##_##mode(From) __opencl("(isnan($0) ? rotate(($R)1, ($R)-1) : convert_" text "_sat_" suffix "($0))");

__ultima_each_mode(__ultima_convert, __float2int, float, int, "int_sat")
__ultima_each_mode(__ultima_convert, __float2uint, float, unsigned, "uint_sat")
__ultima_each_mode(__ultima_convert_wide, __float2ll, float, long long, "long")
__ultima_each_mode(__ultima_convert_wide, __float2ull, float, unsigned long long, "ulong")
__ultima_each_mode(__ultima_convert_wide, __double2int, double, int, "int")
__ultima_each_mode(__ultima_convert_wide, __double2uint, double, unsigned, "uint")
__ultima_each_mode(__ultima_convert_wide, __double2ll, double, long long, "long")
__ultima_each_mode(__ultima_convert_wide, __double2ull, double, unsigned long long, "ulong")
__ultima_each_mode(__ultima_convert, __double2float, double, float, "float")
__ultima_each_mode(__ultima_convert, __int2float, int, float, "float")
__ultima_each_mode(__ultima_convert, __uint2float, unsigned, float, "float")
__ultima_each_mode(__ultima_convert, __ll2float, long long, float, "float")
__ultima_each_mode(__ultima_convert, __ull2float, unsigned long long, float, "float")
__ultima_each_mode(__ultima_convert, __ll2double, long long, double, "double")
__ultima_each_mode(__ultima_convert, __ull2double, unsigned long long, double, "double")
double __int2double_rn(int) __opencl("convert_double");
double __uint2double_rn(unsigned) __opencl("convert_double");

#pragma clang force_cuda_host_device end
