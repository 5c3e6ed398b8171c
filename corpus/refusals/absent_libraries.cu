//> refused
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <thrust/complex.h>
#include <thrust/swap.h>

__global__ void lane(int *out) { *out = cub::LaneId(); }

__global__ void exchange(int *out) { thrust::swap_ranges(out, out + 1, out + 1); }

__global__ void wait() { __shared__ cuda::barrier<cuda::thread_scope_block> barrier; }
