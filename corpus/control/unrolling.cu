//> int out[1]
//> run unroll<<<1, 1>>>(out, 8)
//> expect out = 118
#define FACTOR 2

__global__ void unroll(int *out, int n) {
    int sum = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) sum += i;
#pragma unroll 4
    for (int i = 0; i < n; i++) sum += i;
#pragma unroll 1
    for (int i = 0; i < n; i++) sum += i;
#pragma unroll(FACTOR * 2)
    for (int i = 0; i < n; i++) sum += i;
    _Pragma("unroll") for (int i = 0; i < 8; i++) sum += i;
    *out = sum;
}
