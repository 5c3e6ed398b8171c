// CuPy's `float16`.
#pragma once
#include <cuda_fp16.h>
#include <ultima/storage_float.h>

__ultima_storage_float(float16, __half, explicit)
