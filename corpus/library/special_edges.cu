//> float x = 0 1 inf
//> float out[17]
//> run special_edges<<<1, 1>>>(x, out)
//> expect out = inf nan inf -inf -inf 0 inf 0 1 0 -inf nan nan 0 -inf -inf inf
__global__ void special_edges(const float *x, float *out) {
    float zero = x[0], one = x[1], huge = x[2];
    *out++ = erfinvf(one);
    *out++ = erfinvf(2 * one);
    *out++ = erfcinvf(zero);
    *out++ = erfcinvf(2 * one);
    *out++ = normcdfinvf(zero);
    *out++ = normcdf(-huge);
    *out++ = erfcxf(-huge);
    *out++ = erfcxf(huge);
    *out++ = j0f(zero);
    *out++ = j1f(huge);
    *out++ = y0f(zero);
    *out++ = y1f(-one);
    *out++ = jnf(-1, one);
    *out++ = jnf(2000000000, zero + 0x1p-20f);
    *out++ = ynf(200, one);
    *out++ = cyl_bessel_i1f(-huge);
    *out++ = rcbrtf(zero);
}
