//> int out[6]
//> run choose<<<1, 6>>>(out)
//> expect out = 11 10 100 100 7 -1
__global__ void choose(int *out) {
    int value = 0;
    switch (int key = threadIdx.x; key) {
        int scratch;
    case 0:
        value += 1;
        [[fallthrough]];
    case 1:
        value += 10;
        break;
    default:
        value = -1;
        break;
    case 2:
    case 1 + 2: {
        int hundred = 100;
        value = hundred;
        break;
    }
    case 4:
        scratch = key + 3;
        value = scratch;
    }
    out[threadIdx.x] = value;
}
