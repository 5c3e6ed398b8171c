// One thread of each warp reserves room for all that are active.
//> int count[1]
//> int out[11]
//> run compact<<<1, 32>>>(count, out)
//> expect count = 11
//> expect out = 165..198:3
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void compact(int *count, int *out) {
    int id = threadIdx.x;
    if (id % 3 != 0) return;
    cg::coalesced_group active = cg::coalesced_threads();
    int start = 0;
    if (active.thread_rank() == 0) start = atomicAdd(count, active.size());
    out[active.shfl(start, 0) + active.thread_rank()] = id + cg::reduce(active, id, cg::plus<int>());
}
