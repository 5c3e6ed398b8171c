//> int sums[8]
//> int largest[2]
//> run tiles<<<1, 64>>>(sums, largest)
//> expect sums = 28..540:64
//> expect largest = 31 63
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void tiles(int *sums, int *largest) {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    int sum = cg::reduce(eight, (int)block.thread_rank(), cg::plus<int>());
    if (eight.thread_rank() == 0) sums[warp.meta_group_rank() * eight.meta_group_size() + eight.meta_group_rank()] = sum;
    largest[warp.meta_group_rank()] = cg::reduce(warp, (int)block.thread_rank(), cg::greater<int>());
}
