//> double out[12]
//> run constants<<<1, 1>>>(out)
//> expect out = 3.141592653589793 3.1415927410125732 inf nan 1.4426950408889634 0.7071067811865476
//>   1.1920928955078125e-07 2.2250738585072014e-308 -2147483648 4294967295 -9.223372036854776e+18 1099511627776
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits.h>
#include <math_constants.h>

__global__ void constants(double *out) {
    *out++ = CUDART_PI;
    *out++ = CUDART_PI_F;
    *out++ = CUDART_INF_F;
    *out++ = CUDART_NAN;
    *out++ = CUDART_L2E;
    *out++ = M_SQRT1_2;
    *out++ = FLT_EPSILON;
    *out++ = DBL_MIN;
    *out++ = INT_MIN;
    *out++ = UINT_MAX;
    *out++ = INT64_MIN;
    *out++ = UINT64_C(1) << 40;
}
