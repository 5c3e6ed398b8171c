//> refused
__global__ void with_malloc(int **out) { *out = (int *)malloc(4); }

__global__ void with_new(int **out) { *out = new int; }
