//> skip rusticl: Mesa 22.3 crashes on the initialiser of a char array
//> int out[5]
//> run text<<<1, 1>>>(out, 1)
//> expect out = 5 34 0 121 -61
__device__ int length(const char *text) {
    int n = 0;
    while (*text++) n++;
    return n;
}

__global__ void text(int *out, int which) {
    char buffer[8] = "a\"\\??";
    out[0] = length(buffer);
    out[1] = buffer[1];
    out[2] = buffer[7];
    out[3] = (which ? "yes" : "no")[0];
    out[4] = "é"[0];
}
