//> int out[4]
//> run clamp_ids<<<1, 4>>>(out)
//> expect out = 100 101 -2 -3
__global__ void clamp_ids(int *out) {
    asm("{\n"
        "  .reg .pred small;  // decides\n"
        "  .reg .s32 id, other;\n"
        "  mov.u32 id, %%laneid;\n"
        "  setp.lt.s32 small, id, 2;\n"
        "  @small add.s32 other, id, 100;\n"
        "  @!small neg.s32 id, id;\n"
        "  selp.s32 %0, other, id, small;\n"
        "}"
        : "=r"(out[threadIdx.x]));
}
