//> long out[4]
//> run trade<<<1, 2>>>(out)
//> expect out = 0x200000001 7 0x100000000 6
struct Triple {
    short a, b, c;
};

__global__ void trade(long long *out) {
    long long wide = (threadIdx.x + 1ll << 32) + threadIdx.x;
    Triple triple{1, 2, short(3 + threadIdx.x)};
    wide = __shfl_xor_sync(3, wide, 1);
    triple = __shfl_xor_sync(3, triple, 1);
    out[2 * threadIdx.x] = wide;
    out[2 * threadIdx.x + 1] = triple.a + triple.b + triple.c;
}
