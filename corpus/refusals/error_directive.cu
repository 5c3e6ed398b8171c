//> refused
#ifndef WIDTH
#error "define WIDTH"
#endif

__global__ void fill(int *out) { *out = 1; }
