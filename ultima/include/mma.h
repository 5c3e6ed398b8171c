// The tensor-core API, declared so that its use is refused by name.
#pragma once

#include <cuda_fp16.h>

#define __ultima_no_tensor_cores __ultima_refuse("tensor-core operations are not supported", "multiply tiles in shared memory")

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32 {};
}  // namespace precision

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
    static constexpr int num_elements = 8;
    T x[num_elements];
};

template <class... Arguments> __device__ void load_matrix_sync(Arguments &&...) __ultima_no_tensor_cores;
template <class... Arguments> __device__ void store_matrix_sync(Arguments &&...) __ultima_no_tensor_cores;
template <class... Arguments> __device__ void fill_fragment(Arguments &&...) __ultima_no_tensor_cores;
template <class... Arguments> __device__ void mma_sync(Arguments &&...) __ultima_no_tensor_cores;

}  // namespace nvcuda::wmma
