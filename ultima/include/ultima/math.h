// The maths library.
#pragma once

#define __ultima_unary(name)                        \
    __device__ float name##f(float) __opencl(#name); \
    __device__ float name(float) __opencl(#name);    \
    __device__ double name(double) __opencl(#name);
#define __ultima_binary(name)                              \
    __device__ float name##f(float, float) __opencl(#name); \
    __device__ float name(float, float) __opencl(#name);    \
    __device__ double name(double, double) __opencl(#name);

__ultima_unary(ceil) __ultima_unary(cos) __ultima_unary(exp) __ultima_unary(fabs)
__ultima_unary(floor) __ultima_unary(log) __ultima_unary(sin) __ultima_unary(sqrt)
__ultima_binary(fmax) __ultima_binary(fmin) __ultima_binary(pow)

__device__ int abs(int) __opencl("(int)abs($0)");
__device__ int min(int, int) __opencl("min");
__device__ int max(int, int) __opencl("max");
__device__ unsigned min(unsigned, unsigned) __opencl("min");
__device__ unsigned max(unsigned, unsigned) __opencl("max");
__device__ int __popc(unsigned) __opencl("(int)popcount($0)");
__device__ unsigned __float_as_uint(float) __opencl("as_uint");
__device__ float __uint_as_float(unsigned) __opencl("as_float");
