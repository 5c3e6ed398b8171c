//> uint out[9]
//> run bits<<<1, 1>>>(out, 0x12345678)
//> expect out = 0x56 0xfffffff8 0x1234ab78 0x78563412 0x1e6a2c48 28 13 0x45678123 0x1d3b5977
#define UNARY(index, text) asm(text ";" : "=r"(out[index]) : "r"(x))

__global__ void bits(unsigned *out, unsigned x) {
    UNARY(0, "bfe.u32 %0, %1, 8, 8");
    UNARY(1, "bfe.s32 %0, %1, 0, 4");
    UNARY(2, "bfi.b32 %0, 0xab, %1, 8, 8");
    UNARY(3, "prmt.b32 %0, %1, 0, 0x0123");
    UNARY(4, "brev.b32 %0, %1");
    UNARY(5, "bfind.u32 %0, %1");
    UNARY(6, "popc.b32 %0, %1");
    UNARY(7, "shf.l.wrap.b32 %0, %1, %1, 12");
    UNARY(8, "lop3.b32 %0, %1, 0x0f0f0f0f, 0, 0x96");
}
