//> options -D __CUDACC_RTC__
//> int out[4]
//> run type_traits<<<1, 1>>>(out)
//> expect out = 1 2 1 65535
#include <cuda_fp16.h>
#include <cupy/cuda_workaround.h>

template <> struct cuda::std::is_floating_point<half> : cuda::std::true_type {};

static_assert(std::is_same_v<std::common_type_t<char, long, float>, float> && std::is_arithmetic_v<half>);
static_assert(std::is_same<std::decay_t<const int (&)[2]>, const int *>::value && std::extent_v<int[3][4], 1> == 4);
static_assert(std::conjunction_v<std::is_signed<int>, std::negation<std::is_pointer<int>>> && !std::disjunction_v<>);

template <class T> __device__ std::enable_if_t<std::is_floating_point<T>::value, int> kind(T) { return 1; }
template <class T> __device__ std::enable_if_t<std::is_integral_v<T>, int> kind(T) { return 2; }

__global__ void type_traits(int *out) {
    out[0] = kind(1.0f), out[1] = kind('a'), out[2] = kind(half(1));
    out[3] = std::make_unsigned_t<short>(-1);
}
