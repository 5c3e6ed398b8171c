//> refused
__global__ void variable(const char *format) { printf(format); }

__global__ void text(const char *name) { printf("%10s\n", name); }

__global__ void mismatch(float x) { printf("%d\n", x); }
