//> refused
#include <cooperative_groups.h>

__global__ void two_steps(int *data) {
    data[0] = 1;
    cooperative_groups::this_grid().sync();
}
