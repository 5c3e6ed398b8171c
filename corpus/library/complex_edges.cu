//> float x = 3e+38 0
//> float out[24]
//> run complex_edges<<<1, 1>>>(x, out)
//> expect out within 1e-06 = 0 2 -0 -2 0 -3.14159265 1.90297671e+19 7.88238761e+18 88.9434194 0.785398163
//>   89.6365666 0.785398163 3.28499973e+38 3.06029412e+38 1 0 4.54747351e-13 9.53674316e-07 1e-20 1e-20 0 0 1 0
#include <cupy/complex.cuh>

__global__ void complex_edges(const float *x, float *out) {
    auto *results = (complex<float> *)out;
    complex<float> huge(x[0], x[0]);
    float zero = x[1];
    *results++ = sqrt(complex<float>(-4, zero));
    *results++ = sqrt(complex<float>(-4, -zero));
    *results++ = log(complex<float>(-1, -zero));
    *results++ = sqrt(huge);
    *results++ = log(huge);
    *results++ = asinh(huge);
    *results++ = exp(complex<float>(89, 0.75f));
    *results++ = tanh(complex<float>(200, zero));
    *results++ = log(complex<float>(1, 0x1p-20f));
    *results++ = log1p(complex<float>(1e-20f, 1e-20f));
    *results++ = pow(complex<float>(zero), 2);
    *results++ = pow(complex<float>(zero), 0);
}
