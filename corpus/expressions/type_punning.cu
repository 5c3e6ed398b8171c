//> uint bits[4]
//> float real = 1 2 3 4 0*4
//> run pun<<<1, 1>>>(bits, real)
//> expect bits = 0x3f800000 0x40000000 0x40400000 0x40800000
//> expect real = 1 2 3 4 1 2 3 -4
struct alignas(16) Wide {
    int words[4];
};

union Both {
    float real;
    unsigned bits;
};

__global__ void pun(unsigned *bits, float *real) {
    float first = real[0];
    bits[0] = *(unsigned *)&first;
    bits[1] = reinterpret_cast<unsigned &>(real[1]);
    bits[2] = Both{real[2]}.bits;
    memcpy(bits + 3, real + 3, sizeof(float));
    float staged[4];
    *reinterpret_cast<Wide *>(staged) = *reinterpret_cast<Wide *>(real);
    staged[3] = -staged[3];
    reinterpret_cast<Wide *>(real)[1] = *reinterpret_cast<Wide *>(staged);
}
