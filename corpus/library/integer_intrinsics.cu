//> uint x = 0x12345678 0xfedcba90
//> uint out[26]
//> run integer_intrinsics<<<1, 1>>>(x, out)
//> expect out = 13 64 3 32 35 4 0 64 0x1e6a2c48 0x1e6a2c4 0xfe569078 0xffeb4991 0x121fa009 0x91a2b3c 0xfb63d380
//>   0x7363d380 0x7ffffffe 0xfedcba91 8 0xeca86419 0xdcba9012 0x90123456 0xfedcba90 5 1 0xffffffff
__global__ void integer_intrinsics(const unsigned *x, unsigned *out) {
    unsigned a = x[0], b = x[1];
    *out++ = __popc(a);
    *out++ = __popcll(~0ull);
    *out++ = __clz(a);
    *out++ = __clz(0);
    *out++ = __clzll(a);
    *out++ = __ffs(a);
    *out++ = __ffs(0);
    *out++ = __ffsll(1ll << 63);
    *out++ = __brev(a);
    *out++ = __brevll(a) >> 36;
    *out++ = __byte_perm(a, b, 0x7140);
    *out++ = __mulhi(a, b);
    *out++ = __umulhi(a, b);
    *out++ = __umul64hi(1ull << 63, a);
    *out++ = __mul24(a, b);
    *out++ = __umul24(a, b);
    *out++ = __hadd(0x7fffffff, 0x7ffffffe);
    *out++ = __urhadd(b, b + 1);
    *out++ = __sad(-3, 4, 1);
    *out++ = __usad(a, b, 1);
    *out++ = __funnelshift_l(a, b, 40);
    *out++ = __funnelshift_r(a, b, 8);
    *out++ = __funnelshift_rc(a, b, 40);
    *out++ = __fns(0xaaaaaaaa, 3, 2);
    *out++ = __fns(0xaaaaaaaa, 2, -1);
    *out++ = __fns(0xaaaaaaaa, 2, 0);
}
