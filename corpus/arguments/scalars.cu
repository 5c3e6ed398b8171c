//> long out[6]
//> run receive<<<1, 1>>>(out, 1, -3, 65535, 0x100000000, -5, 2.5)
//> expect out = 1 -3 65535 0x100000000 -5 5
__global__ void receive(long long *out, bool flag, char tiny, unsigned short small, size_t size, ptrdiff_t step, float real) {
    out[0] = flag, out[1] = tiny, out[2] = small, out[3] = size, out[4] = step, out[5] = real * 2;
}
