//> int out[8]
//> run arrays<<<1, 1>>>({4 1 3}, out)
//> expect out = 8 3 3 7 1 0 4 10
#include <cuda/std/array>

template <size_t... I> __device__ int weigh(const cuda::std::array<int, 3> &a, cuda::std::index_sequence<I...>) {
    return ((int(I) * cuda::std::get<I>(a)) + ... + 3);
}

__global__ void arrays(cuda::std::array<int, 3> given, int *out) {
    for (int item : given) out[0] += item;
    cuda::std::array<int, 3> sevens, copy = given;
    sevens.fill(7);
    out[1] = given.size(), out[2] = given.back(), out[3] = sevens[1];
    out[4] = copy == given, out[5] = sevens < given, out[6] = *copy.data();
    out[7] = weigh(given, cuda::std::make_index_sequence<3>());
}
