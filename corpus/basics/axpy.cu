//> float x = 0..6
//> float y = 10*6
//> run axpy<<<2, 4>>>(0.5, x, y, 5)
//> expect y = 10 10.5 11 11.5 12 10
extern "C" __global__ void axpy(float a, const float *__restrict__ x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
