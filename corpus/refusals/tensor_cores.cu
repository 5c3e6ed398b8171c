//> refused
#include <mma.h>
using namespace nvcuda;

__global__ void clear(float *out) {
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> tile;
    wmma::fill_fragment(tile, 0.0f);
}
