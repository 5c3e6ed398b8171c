//> float x = 1.5 nan
//> double out[14]
//> run math_overloads<<<1, 1>>>(x, out)
//> expect out = 4 2 1024 2.25 2 -1 1 1.75 1099511627776 3 1.5 1099511627776 2 84
__global__ void math_overloads(const float *x, double *out) {
    int n = x[0] + 1;
    *out++ = sqrt(n * 8);
    *out++ = floor(n);
    *out++ = pow(n, 10);
    *out++ = pow(x[0], n);
    *out++ = fmax(x[0], n);
    *out++ = min(n, -1);
    *out++ = min(1u, -n);
    *out++ = max(x[0], 1.75);
    *out++ = max(-n, 1l << 40);
    *out++ = min(x[1], 3.0f);
    *out++ = abs(-x[0]);
    *out++ = abs(-(1ll << 40));
    *out++ = isnan(x[1]) + isinf(n) + signbit(-x[0]);
    *out++ = sizeof(sin(x[0])) + 10 * sizeof(sin(n));
}
