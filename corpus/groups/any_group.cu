//> int data = 1..17
//> int out[5]
//> run sums<<<1, 16>>>(data, out)
//> expect out = 136 10 26 42 58
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
using namespace cooperative_groups;

__device__ int sum(thread_group group, int *scratch, int value) {
    for (int half = group.size() / 2; half > 0; half /= 2) {
        scratch[group.thread_rank()] = value;
        group.sync();
        if (group.thread_rank() < half) value += scratch[group.thread_rank() + half];
        sync(group);
    }
    return value;
}

__global__ void sums(const int *data, int *out) {
    __shared__ int staged[16], scratch[16];
    thread_block block = this_thread_block();
    memcpy_async(block, staged, data, sizeof staged);
    wait(block);
    int id = block.thread_rank();
    int whole = sum(block, scratch, staged[id]);
    int part = sum(tiled_partition(block, 4), scratch + id / 4 * 4, staged[id]);
    if (id == 0) out[0] = whole;
    if (id % 4 == 0) out[1 + id / 4] = part;
}
