//> int x = -7 4
//> int out[10]
//> run dynamic_programming<<<1, 1>>>(x, out)
//> expect out = 4 4 -3 0 2 65537 4 0 196612 2
__global__ void dynamic_programming(const int *x, int *out) {
    int a = x[0], b = x[1];
    bool high, low;
    *out++ = __vimax3_s32(a, b, -9);
    *out++ = __vimin3_u32(a, b, 9);
    *out++ = __viaddmax_s32(a, b, -9);
    *out++ = __viaddmin_s32_relu(a, b, 9);
    *out++ = __vimax_s16x2_relu(0xfff00002, 0xffff0001);
    *out++ = __viaddmin_u16x2(0x0001ffff, 0x00010002, 0x00010009);
    *out++ = __vibmax_s32(a, b, &high);
    *out++ = high;
    *out++ = __vibmin_s16x2(0x00030005, 0x00030004, &high, &low);
    *out++ = 2 * high + low;
}
