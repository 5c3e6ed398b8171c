//> float x = 2 3 -6
//> float out[9]
//> run norms<<<1, 1>>>(x, out)
//> expect out within 1e-06 = 7 0.142857143 9e+37 1.11111111e+29 7 0.5 0.2 inf -0.5
__global__ void norms(const float *x, float *out) {
    *out++ = norm3df(x[0], x[1], x[2]);
    *out++ = rnorm3df(x[0], x[1], x[2]);
    *out++ = norm4df(2e37f, 4e37f, 5e37f, 6e37f);
    *out++ = rnorm4df(2e-30f, 4e-30f, 5e-30f, 6e-30f);
    *out++ = normf(3, x);
    *out++ = rnormf(1, x);
    *out++ = rhypotf(x[1], 4);
    *out++ = norm3df(NAN, INFINITY, 1);
    *out++ = rcbrtf(x[0] * -4);
}
