// CUDA's keywords and predefined macros.
#pragma once

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 9
#define __CUDACC_VER_BUILD__ 0
#define CUDA_VERSION 12090
#define CUDART_VERSION 12090
#define __ULTIMA__ 1

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __forceinline__ __inline__
#define __inline_hint__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __maxnreg__(count)
// libclang hides the arguments of the real attribute.
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", __VA_ARGS__)))

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

typedef unsigned long size_t;
typedef long ptrdiff_t;
