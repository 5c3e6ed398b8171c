//> long whole[8]
//> float real[5]
//> run literals<<<1, 1>>>(whole, real)
//> expect whole = -2147483648 4294967295 -9223372036854775808 10 -1 1000000 493 6
//> expect real = 0.1 1e-40 3.4028235e38 12 -inf
__global__ void literals(long long *whole, float *real) {
    whole[0] = -2147483647 - 1;
    whole[1] = 0xffffffff;
    whole[2] = -9223372036854775807LL - 1;
    whole[3] = '\n';
    whole[4] = '\xff';
    whole[5] = 1'000'000;
    whole[6] = 0755;
    whole[7] = 0b110;
    real[0] = .1f;
    real[1] = 1e-40f;
    real[2] = 3.4028235e38f;
    real[3] = 0x1.8p3f;
    real[4] = -__builtin_huge_valf();
}
