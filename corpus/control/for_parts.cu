// libclang does not say which parts of a `for` are left out.
//> int out[6]
//> run parts<<<1, 1>>>(out)
//> expect out = 3 4 5 1 8 7
#define UNTIL(done) for (; !(done);)

__global__ void parts(int *out) {
    int i = 0;
    bool flag = false;
    for (; i < 3;) i++;
    out[0] = i;
    for (i = 4;;) break;
    out[1] = i;
    for (;; i++) if (i == 5) break;
    out[2] = i;
    for (;; flag = true) if (flag) break;
    out[3] = flag;
    UNTIL(i >= 8) i++;
    out[4] = i;
    for (flag = false;; i--) if (i == 7) break;
    out[5] = i + flag;
}
