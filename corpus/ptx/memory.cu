//> float data = 1 2 3 4 0 0
//> ulong packed = 0x0000000200000001
//> run move<<<1, 1>>>(data, packed)
//> expect data = 1 2 3 4 4 3
//> expect packed = 0x0000000100000002
__global__ void move(float *data, unsigned long long *packed) {
    float a, b;
    asm volatile("ld.global.nc.L2::128B.v2.f32 {%0, %1}, [%2+8];" : "=f"(a), "=f"(b) : "l"(data));
    asm volatile("" ::: "memory");
    asm volatile("st.global.cs.v2.f32 [%0], {%2, %1};" ::"l"(data + 4), "f"(a), "f"(b) : "memory");
    unsigned low, high;
    asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(*packed));
    asm("mov.b64 %0, {%2, %1};" : "=l"(*packed) : "r"(low), "r"(high));
}
