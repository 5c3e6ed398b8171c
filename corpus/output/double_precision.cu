//> double x = 0.1 16777217
//> run refine<<<1, 2>>>(x, 1e-12)
//> expect x within 1e-15 = 0.100000000001 16777217.000000000001
__global__ void refine(double *x, double step) { x[threadIdx.x] += step; }
