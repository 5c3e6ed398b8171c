//> int inclusive[8]
//> int exclusive[8]
//> uint votes[8]
//> run scans<<<1, 8>>>(inclusive, exclusive, votes)
//> expect inclusive = 0 1 3 6 4 9 15 22
//> expect exclusive = 0 0 1 3 0 4 9 15
//> expect votes = 9*4 4*4
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__global__ void scans(int *inclusive, int *exclusive, unsigned *votes) {
    auto tile = cg::tiled_partition<4>(cg::this_thread_block());
    int id = cg::this_grid().thread_rank();
    inclusive[id] = cg::inclusive_scan(tile, id);
    exclusive[id] = cg::exclusive_scan(tile, id);
    votes[id] = tile.ballot(id % 3 == 0);
}
