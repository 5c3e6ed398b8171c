//> refused
__global__ void clear(float *data) { cudaMemsetAsync(data, 0, 16); }

__global__ void wait(long long *time) { *time = clock64(); }
