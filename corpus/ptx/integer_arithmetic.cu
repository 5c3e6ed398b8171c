//> long out[7]
//> run arithmetic<<<1, 1>>>(out, 0x80000001, -6)
//> expect out = 1 0x40000001 -6 0x180000003 25 -2147483648 0x7fffffff
__global__ void arithmetic(long long *out, unsigned big, int small) {
    unsigned low, high;
    asm("mul.lo.u32 %0, %2, %2;\n\tmul.hi.u32 %1, %2, %2;" : "=r"(low), "=r"(high) : "r"(big));
    out[0] = low, out[1] = high;
    int value;
    asm("min.s32 %0, %1, 3;" : "=r"(value) : "r"(small));
    out[2] = value;
    asm("mul.wide.u32 %0, %1, 3;" : "=l"(out[3]) : "r"(big));
    asm volatile("mad.lo.s32 %0, %0, %1, -%2;" : "+r"(value) : "r"(small), "n"(11));
    out[4] = value;
    asm("add.s32 %[sum], %[sum], 1;" : [sum] "=r"(value) : "0"(0x7fffffff));
    out[5] = value;
    asm("add.sat.s32 %0, 0x7fffffff, 1;" : "=r"(value));
    out[6] = value;
}
