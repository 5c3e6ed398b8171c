// A device without 64-bit atomics cannot add to a double atomically.
//> options --no-int64-atomics
//> refused
__global__ void total(double *sum, const double *x) {
    atomicAdd(sum, x[threadIdx.x]);
}

__global__ void count(unsigned long long *n) {
    atomicMax(n, 1ull);
}
