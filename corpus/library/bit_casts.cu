//> float x = 1.5
//> ulong out[8]
//> run bit_casts<<<1, 1>>>(x, out)
//> expect out = 0x3fc00000 1 3 0x3ff8000000000000 0x3ff80000 1 4503603922337791 4
__global__ void bit_casts(const float *x, unsigned long long *out) {
    *out++ = __float_as_uint(x[0]);
    *out++ = __float_as_int(-x[0]) < 0;
    *out++ = __int_as_float(0x40400000);
    *out++ = __double_as_longlong(x[0]);
    *out++ = __double2hiint(x[0]);
    *out++ = __double2loint(x[0] + 0x1p-52);
    *out++ = __hiloint2double(0x43300000, -1);
    *out++ = __longlong_as_double(0x4010000000000000);
}
