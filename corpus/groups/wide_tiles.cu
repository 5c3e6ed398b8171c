//> int out[2]
//> run sums<<<1, 128>>>(out)
//> expect out = 2016 6112
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ int add(int a, int b) { return a + b; }

__global__ void sums(int *out) {
    __shared__ cg::block_tile_memory<128> scratch;
    auto tile = cg::tiled_partition<64>(cg::this_thread_block(scratch));
    int sum = cg::reduce(tile, (int)threadIdx.x, add);
    if (tile.thread_rank() == 0) out[tile.meta_group_rank()] = sum;
}
