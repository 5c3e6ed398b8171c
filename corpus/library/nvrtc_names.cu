// What CuPy's kernels use without including the header that declares it.
//> options -D __CUDACC_RTC__
//> float out[4]
//> run nvrtc_names<<<1, 1>>>(out)
//> expect out = 3.4028235e38 3.1415927 8 6
#include <cupy/carray.cuh>
#include <cupy/complex.cuh>
#include <cupy/cuda_workaround.h>

typedef unsigned long long uint64_t;

__device__ int sum(std::initializer_list<int> items) {
    int total = 0;
    for (int item : items) total += item;
    return std::move(total);
}

__global__ void nvrtc_names(float *out) {
    out[0] = FLT_MAX;
    out[1] = M_PI;
    out[2] = sizeof(cupy::type_traits::conditional<cupy::type_traits::is_same<int32_t, int>::value, int64_t, char>::type);
    out[3] = sum({1, 2, 3});
}
