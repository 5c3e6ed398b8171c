// Each thread keeps its own negated value across a barrier.
//> float x = 1..5
//> float early[4]
//> float out[16]
//> run keep<<<1, 4>>>(x, early, out)
//> expect early = -7 -13 -19 -25
//> expect out = -1 -2 -3 -4 -2 -4 -6 -8 -3 -6 -9 -12 -1 -1 -1 -1
__device__ float opposite(float x) { return -x; }

__global__ void keep(const float *x, float *early, float *out) {
    int id = threadIdx.x;
    float a = opposite(x[id]), b = 2 * x[id] * -1, c = 3 * x[id] / -1, d = -(float)(x[id] > 0);
    early[id] = a + b + c + d;
    __syncthreads();
    out[id] = a, out[4 + id] = b, out[8 + id] = c, out[12 + id] = d;
}
