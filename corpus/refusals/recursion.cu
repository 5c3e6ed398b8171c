//> refused
__device__ int odd(int n);
__device__ int even(int n) { return n == 0 || odd(n - 1); }
__device__ int odd(int n) { return n != 0 && even(n - 1); }

__global__ void parity(int *n) { *n = even(*n); }
