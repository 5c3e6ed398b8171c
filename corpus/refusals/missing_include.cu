//> refused
#include "settings.cuh"

__global__ void fill(int *out) { *out = 1; }
