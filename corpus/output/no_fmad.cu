// The square of 1 + 2^-12 loses its last bit as a float, and a fused multiply-add would keep it.
//> options --no-fmad
//> float x = 1.000244140625 1.00048828125
//> run residue<<<1, 1>>>(x)
//> expect x = 0 1.00048828125
__global__ void residue(float *x) { x[0] = x[0] * x[0] - x[1]; }
