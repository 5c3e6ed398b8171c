//> uint x = 0x80ff017f 0x7f02ff03
//> uint out[16]
//> run simd<<<1, 1>>>(x, out)
//> expect out = 0xff010082 0x1fd027c 0xffffff82 0x80fd027c 0xff03027c 0x7f01017f 0xff010041 0x80008041 0x7f02017f
//>   0x7f020103 0xffff 0x100 632 17403 0xffffc1fb 92
__global__ void simd(const unsigned *x, unsigned *out) {
    unsigned a = x[0], b = x[1];
    *out++ = __vadd4(a, b);
    *out++ = __vsub2(a, b);
    *out++ = __vaddus4(a, b);
    *out++ = __vsubss4(a, b);
    *out++ = __vabsdiffs4(a, b);
    *out++ = __vabsss4(a);
    *out++ = __vavgs4(a, b);
    *out++ = __vhaddu2(a, b);
    *out++ = __vmaxs2(a, b);
    *out++ = __vminu4(a, b);
    *out++ = __vcmpgts4(a, b);
    *out++ = __vsetltu4(a, b);
    *out++ = __vsadu4(a, b);
    *out++ = __dp4a(a, b, 1u);
    *out++ = __dp4a((int)a, (int)b, 1);
    *out++ = __dp2a_hi(make_short2(-300, 2), make_char4(9, 9, 3, -4), 1000);
}
