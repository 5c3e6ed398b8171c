//> uint a = 0xffffffff 0xffffffff 1
//> uint b = 1 0 2
//> run add_wide<<<1, 1>>>(a, b)
//> expect a = 0 0 4
__device__ unsigned add_and_carry(unsigned a, unsigned b) {
    asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

__global__ void add_wide(unsigned *a, const unsigned *b) {
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a[0]) : "r"(b[0]));
    for (int i = 1; i < 3; i++) a[i] = add_and_carry(a[i], b[i]);
}
