// Each element keeps the value that it had when its turn came.
//> int out[6]
//> run order<<<1, 1>>>(out, 5)
//> expect out = 5 0 6 6 1 7
__global__ void order(int *out, int n) {
    int rows[2][2] = {{n}, {++n, n}};
    for (int i = 0; i < 4; i++) out[i] = rows[i / 2][i % 2];

    // In the second round, the pointer reaches a variable whose address is taken further down.
    int a = 1, b = 0, *target = &b;
    for (int round = 0; round < 2; round++) {
        int pair[2] = {a, *target = 7};
        out[4] = pair[0];
        target = &a;
    }
    out[5] = a;
}
