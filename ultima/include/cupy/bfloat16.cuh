// CuPy's `bfloat16`.
#pragma once
#include <cuda_bf16.h>
#include <ultima/storage_float.h>

__ultima_storage_float(bfloat16, __nv_bfloat16, )

__device__ inline bfloat16 _floor_divide(bfloat16 x, bfloat16 y) { return floorf(float(x) / float(y)); }
