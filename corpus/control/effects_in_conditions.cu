//> int out[4]
//> run loops<<<1, 1>>>(out)
//> expect out = 12 4 6 6
__device__ int take(int &left) { return left--; }

__global__ void loops(int *out) {
    int i = 0, sum = 0;
    while (i++ < 5) {
        if (i == 3) continue;
        sum += i;
    }
    out[0] = sum;
    sum = i = 0;
    do {
        if (i % 2 == 0) continue;
        sum += i;
    } while (++i < 5);
    out[1] = sum;
    int left = 3;
    sum = 0;
    while (int got = take(left)) sum += got;
    out[2] = sum;
    left = 3, sum = 0;
    for (i = 1; i != 0; i = take(left) ? i + 1 : 0) {
        if (i == 4) continue;
        sum += i;
    }
    out[3] = sum;
}
