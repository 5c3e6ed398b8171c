//> double out[15]
//> run limits<<<1, 1>>>(out)
//> expect out = -2147483648 255 -128 1 63 9 3.4028234663852886e+38 1.1754943508222875e-38 inf 9 -37
//>   2.220446049250313e-16 nan -1021 15
#include <cuda/std/limits>

using cuda::std::numeric_limits;

__global__ void limits(double *out) {
    *out++ = numeric_limits<int>::min();
    *out++ = numeric_limits<unsigned char>::max();
    *out++ = numeric_limits<signed char>::lowest();
    *out++ = numeric_limits<bool>::max();
    *out++ = numeric_limits<const long long>::digits;
    *out++ = numeric_limits<unsigned>::digits10;
    *out++ = numeric_limits<float>::max();
    *out++ = numeric_limits<float>::min();
    *out++ = numeric_limits<float>::infinity();
    *out++ = numeric_limits<float>::max_digits10;
    *out++ = numeric_limits<float>::min_exponent10;
    *out++ = numeric_limits<double>::epsilon();
    *out++ = numeric_limits<double>::quiet_NaN();
    *out++ = numeric_limits<double>::min_exponent;
    *out++ = numeric_limits<double>::digits10;
}
