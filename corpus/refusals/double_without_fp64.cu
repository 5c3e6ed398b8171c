//> options --no-fp64
//> refused
__global__ void in_memory(double *x) { *x = 1; }

__global__ void declared(float *x) {
    double sum = *x;
    *x = sum;
}

__global__ void too_large(float *x) { *x = *x * 1e300 / 1e299; }
