// A GPU shifts everything out, where OpenCL would take the count modulo the width.
//> int count = 0 5 31 32 40
//> uint mask[5]
//> int sign[5]
//> ulong wide[5]
//> run shift<<<1, 5>>>(count, mask, sign, wide)
//> expect mask = 0 31 0x7fffffff 0xffffffff 0xffffffff
//> expect sign = -64 -2 -1 -1 -1
//> expect wide = 1 32 0x80000000 0x100000000 0x10000000000
__global__ void shift(const int *count, unsigned *mask, int *sign, unsigned long long *wide) {
    int n = count[threadIdx.x];
    mask[threadIdx.x] = (1u << n) - 1;
    sign[threadIdx.x] = -64 >> n;
    wide[threadIdx.x] = 1ull << (n & 63);
}
