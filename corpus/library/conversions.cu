//> skip oclgrind: its saturating conversion of NaN is not 0
//> float x = -2.5 1099511627776 nan
//> long out[15]
//> run conversions<<<1, 1>>>(x, out)
//> expect out = -2 -2 -2 -3 0 2147483647 0 -9223372036854775808 1099511627776 16777216 16777218 -16777218
//>   9007199254740994 16777218 4
__global__ void conversions(const float *x, long long *out) {
    *out++ = __float2int_rn(x[0]);
    *out++ = __float2int_rz(x[0]);
    *out++ = __float2int_ru(x[0]);
    *out++ = __float2int_rd(x[0]);
    *out++ = __float2uint_rn(x[0]);
    *out++ = __float2int_rn(x[1]);
    *out++ = __float2int_rn(x[2]);
    *out++ = __float2ll_rn(x[2]);
    *out++ = __float2ll_ru(x[1]);
    *out++ = __int2float_rn(16777217);
    *out++ = __int2float_ru(16777217);
    *out++ = __ll2float_rd(-16777217);
    *out++ = __ull2double_ru((1ull << 53) + 1);
    *out++ = __double2float_rz(16777219.0);
    *out++ = __double2int_rn(3.5);
}
