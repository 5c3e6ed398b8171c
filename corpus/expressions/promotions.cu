//> long out[10]
//> run promote<<<1, 1>>>(out, 200, -1, 1)
//> expect out = 400 144 0 -201 4294967295 -1 1 -56 2 0
__global__ void promote(long long *out, unsigned char byte, int minus, unsigned one) {
    out[0] = byte + byte;
    unsigned char sum = byte;
    sum += byte;
    out[1] = sum;
    out[2] = minus < one;
    out[3] = ~byte;
    out[4] = minus * one;
    out[5] = minus * (long long)one;
    bool flag = byte;
    flag += 1;
    out[6] = flag;
    out[7] = (signed char)byte;
    out[8] = flag + flag;
    out[9] = bool(byte & 1);
}
