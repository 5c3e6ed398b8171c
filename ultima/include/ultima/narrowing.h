// Rounding to 16-bit floats. A float that was rounded to odd can be rounded again without harm.
#pragma once
#pragma clang force_cuda_host_device begin

namespace __ultima {

template <class T> float toward_zero(T) __opencl("convert_float_rtz");

template <class T> float to_odd(T x) {
    if constexpr (sizeof(T) < 4 || __is_same(T, float)) {
        return x;
    } else {
        float truncated = toward_zero(x);
        return __uint_as_float(__float_as_uint(truncated) | (T(truncated) != x));
    }
}

// `a * b + c`, where the product fits a float.
inline float fma_to_odd(float a, float b, float c) {
    float product = a * b, sum = fmaf(a, b, c);
    float error = fabsf(product) > fabsf(c) ? c - (sum - product) : product - (sum - c);
    if (error == 0 || !isfinite(error)) return sum;
    return __uint_as_float((__float_as_uint(sum) - (signbit(error) != signbit(sum))) | 1);
}

}  // namespace __ultima

#pragma clang force_cuda_host_device end
