//> float f = 0 nan
//> double d[2]
//> long total[1]
//> run cupy_atomics<<<2, 8>>>(f, d, total)
//> expect f = -3 12
//> expect d = -3.1 11.9
//> expect total = -120
#include <cupy/atomics.cuh>

__global__ void cupy_atomics(float *f, double *d, long long *total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicMin(f, i - 3.0f);
    atomicMax(f + 1, i - 3.0f);
    atomicMin(d, i - 3.1);
    atomicMax(d + 1, i - 3.1);
    atomicAdd(total, -i);
}
