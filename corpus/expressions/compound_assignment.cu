// The operation is done in the common type, and only its result is converted.
//> int out[5]
//> float real[2]
//> run compound<<<1, 1>>>(out, real, 0.5)
//> expect out = 3 -1 2147483644 7 -4
//> expect real = 3.5 0.25
__global__ void compound(int *out, float *real, float half) {
    int a = 7;
    a *= half;
    out[0] = a;
    a = -2;
    a += half;
    out[1] = a;
    a = -8;
    a /= 2u;
    out[2] = a;
    short s = 127;
    s >>= 4;
    out[3] = s;
    a = -16;
    a >>= 2u;
    out[4] = a;
    real[0] = half;
    real[0] += 3;
    (real[1] = half) *= half;
}
