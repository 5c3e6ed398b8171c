//> int out[8]
//> run group<<<1, 1>>>(out, 7, 3, 2)
//> expect out = 6 4 7 20 1 1 7 3
__global__ void group(int *out, int a, int b, int c) {
    out[0] = a - (b - c);
    out[1] = a / b * c;
    out[2] = a * (b / c);
    out[3] = a + b << c - 1;
    out[4] = a & b == b;
    out[5] = (a < b) < c;
    out[6] = - -a;
    out[7] = (a > b ? b > c : c > a) ? b : c;
}
