//> refused
__global__ void copy(int *to, const int *from, int n) {
    switch (n % 2) {
    case 0:
        do {
            *to++ = *from++;
        case 1:
            *to++ = *from++;
        } while ((n -= 2) > 0);
    }
}
