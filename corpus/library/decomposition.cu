//> float x = -5.5 2.5
//> float out[21]
//> run decomposition<<<1, 1>>>(x, out)
//> expect out = -0.6875 3 -22 -inf -0.5 -5 0.5 -3 -1.5 0.5 2 1 2 3 2 -6 -3 2 8 1.0000001192092896 1
__global__ void decomposition(const float *x, float *out) {
    float a, b;
    int n;
    *out++ = frexpf(x[0], &n);
    *out++ = n;
    *out++ = ldexpf(x[0], 2);
    *out++ = scalblnf(x[0], 1l << 40);
    *out++ = modff(x[0], &a);
    *out++ = a;
    *out++ = remquof(x[0], 2, &n);
    *out++ = n;
    *out++ = fmodf(x[0], 2);
    *out++ = remainderf(x[0], 2);
    *out++ = ilogbf(x[0]);
    *out++ = ilogbf(0) == INT_MIN;
    *out++ = logbf(x[0]);
    *out++ = roundf(x[1]);
    *out++ = rintf(x[1]);
    *out++ = nearbyintf(x[0]);
    *out++ = lroundf(-x[1]);
    *out++ = llrintf(x[1]);
    *out++ = fdimf(x[1], x[0]);
    *out++ = nextafterf(1, 2);
    *out++ = (sincospif(x[1], &a, &b), a + 2 * b);
}
