//> options --no-fp64
//> double x = 16777217 -0.1
//> run fold<<<1, 2>>>(x, 1e-9)
//> expect x = 16777217 1e-9
__global__ void fold(double *x, double least) {
    if (x[threadIdx.x] < 0.5) x[threadIdx.x] = fabs(-least);
}
