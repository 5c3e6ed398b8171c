//> uint x = 40
//> uint out[8]
//> run standard_bits<<<1, 1>>>(x, out)
//> expect out = 0x3f800000 2 2 3 64 32 0 0x80000002
#include <bit>

__global__ void standard_bits(const unsigned *x, unsigned *out) {
    *out++ = std::bit_cast<unsigned>(1.0f);
    *out++ = std::popcount(x[0]);
    *out++ = std::countl_zero(uint8_t(x[0]));
    *out++ = std::countr_zero(x[0]);
    *out++ = std::bit_ceil(x[0]);
    *out++ = std::bit_floor(x[0]);
    *out++ = std::has_single_bit(x[0]);
    *out++ = std::rotr(x[0], 4);
}
