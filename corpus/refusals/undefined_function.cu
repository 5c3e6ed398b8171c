//> refused
__device__ float elsewhere(float);
__device__ float helper(float x) { return elsewhere(x); }

__global__ void apply(float *x) { *x = helper(*x); }
