//> refused
float on_host(float x) { return x; }

__global__ void apply(float *x) { *x = on_host(*x); }
