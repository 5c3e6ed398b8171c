//> float x = 0.75 -1.25
//> float out[42]
//> run complex_functions_float<<<1, 1>>>(x, out)
//> expect out within 2e-06 = 1.0506517 -0.594868882 0.667537446 -2.00900045 0.376885901 -1.03037683 0.163679467
//>   -0.44748697 1.28722291 -1.17210636 1.38173873 1.09193014 0.160807786 -0.975363285 0.259294855 -1.22863452
//>   0.408242592 -0.780365931 1.37260757 -0.385795953 0.453276178 -1.13239363 1.11752015 1.13239363 1.10714872
//>   -0.549306144 1.03171853 -0.911738291 1.13239363 -1.11752015 0.261492139 -0.996825126 0.765738185 -0.620249486
//>   -0.332462554 -2.00900045 0.117506294 -0.346552748 -3.09375 -0.15625 1.08904168 -1.28156753
#include <cupy/complex.cuh>

__global__ void complex_functions_float(const float *x, float *out) {
    auto *results = (complex<float> *)out;
    complex<float> z(x[0], x[1]);
    *results++ = sqrt(z);
    *results++ = exp(z);
    *results++ = log(z);
    *results++ = log10(z);
    *results++ = sin(z);
    *results++ = cos(z);
    *results++ = tan(z);
    *results++ = sinh(z);
    *results++ = cosh(z);
    *results++ = tanh(z);
    *results++ = asin(z);
    *results++ = acos(z);
    *results++ = atan(z);
    *results++ = asinh(z);
    *results++ = acosh(z);
    *results++ = atanh(z);
    *results++ = log1p(z);
    *results++ = expm1(z);
    *results++ = pow(z, z);
    *results++ = pow(z, 3);
    *results++ = pow(2, z);
}
