//> options --no-fp64
//> float x = 3 18
//> run halve<<<1, 2>>>(x)
//> expect x within 1e-6 = 2.5 4
__global__ void halve(float *x) {
    float value = x[threadIdx.x] * 0.5;
    x[threadIdx.x] = 1.0 + (value > 2.0 ? sqrt(value * 1.0) : value);
}
