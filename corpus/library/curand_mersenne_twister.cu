//> refused
#include <curand_kernel.h>

__global__ void draw(curandStateMtgp32_t *state, float *out) { *out = curand_uniform(state); }
