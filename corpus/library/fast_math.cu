//> float x = 0.5 nan
//> float out[11]
//> run fast_math<<<1, 1>>>(x, out)
//> expect out within 1e-05 = 1.64872127 3.16227766 -0.693147181 -1 -0.301029996 0.54630249 0.125 6 0.54630249 1 0
__global__ void fast_math(const float *x, float *out) {
    float s, c;
    *out++ = __expf(x[0]);
    *out++ = __exp10f(x[0]);
    *out++ = __logf(x[0]);
    *out++ = __log2f(x[0]);
    *out++ = __log10f(x[0]);
    *out++ = __tanf(x[0]);
    *out++ = __powf(x[0], 3);
    *out++ = __fdividef(3, x[0]);
    *out++ = (__sincosf(x[0], &s, &c), s / c);
    *out++ = __saturatef(x[0] * 3);
    *out++ = __saturatef(x[1]);
}
