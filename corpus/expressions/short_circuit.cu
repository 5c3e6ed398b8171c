//> int out[6]
//> run logic<<<1, 1>>>(out, 0, 1)
//> expect out = 0 1 1 2 13 3
__device__ bool count(int *calls, bool value) {
    ++*calls;
    return value;
}

__global__ void logic(int *out, int no, int yes) {
    int calls = 0;
    out[0] = no && count(&calls, true);
    out[1] = yes || count(&calls, true);
    out[2] = (yes && count(&calls, false)) || count(&calls, true);
    out[3] = calls;
    out[4] = yes ? 10 + ++calls : --calls;
    no ? (void)count(&calls, true) : (void)0;
    out[5] = calls;
}
