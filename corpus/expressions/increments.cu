//> int out[10]
//> run steps<<<1, 1>>>(out)
//> expect out = 5 7 7 5 0 10 21 3 1 9
__global__ void steps(int *out) {
    int i = 5;
    int *p = out;
    *p++ = i++;
    *p++ = ++i;
    *p++ = i--;
    *p++ = --i;
    int data[3] = {0, 10, 20}, k = 0;
    *p++ = data[k++];
    *p++ = data[k++]++;
    *p++ = ++data[k++];
    *p++ = k;
    *p++ = data[1] - 10;
    ++++k += 4;
    *p = k;
}
