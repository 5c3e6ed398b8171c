//> float x = 3 4 1 -2
//> float out[26]
//> run complex_arithmetic<<<1, 1>>>(x, out)
//> expect out within 1e-06 = 4 2 -1 -4 11 -2 -1 2 1 2 -1 2 -3 4 5 0 5 0 6 8 7 6 -3 -4 1.75516512 0.958851077
#include <cupy/complex.cuh>

__global__ void complex_arithmetic(const float *x, float *out) {
    auto *results = (complex<float> *)out;
    complex<float> z(x[0], x[1]), w(x[2], x[3]);
    *results++ = z + w;
    *results++ = 2.0f - z;
    *results++ = z * w;
    *results++ = z / w;
    *results++ = 5.0f / w;
    *results++ = (z * 1e30f) / (w * 1e30f);
    *results++ = conj(-z);
    *results++ = abs(z);
    *results++ = norm(w);
    *results++ = z *= 2;
    *results++ = z += w;
    *results++ = complex<double>(w) * w;
    *results++ = thrust::polar(2.0f, 0.5f);
}
