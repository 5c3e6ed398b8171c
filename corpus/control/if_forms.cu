//> int out[5]
//> run forms<<<1, 1>>>(out, 0)
//> expect out = 3 2 1 5 1
__global__ void forms(int *out, bool no) {
    if (int three = 3; three > 2) out[0] = three;
    if (int zero = no) out[1] = 1; else out[1] = 2 + zero;
    bool flag = false, other = false;
    if (flag = true; flag) other = true;
    out[2] = other;
    if (no) flag = false; else out[3] = 5;
    if constexpr (sizeof(int) == 4) out[4] = flag; else out[4] = 9;
}
