//> refused
#include <cuda_fp16.h>
#include <limits>

__global__ void largest(half *out) { *out = std::numeric_limits<half>::max(); }
