//> refused
__global__ void count(int *out) {
    int mine = 0;
    atomicAdd(&mine, 1);
    *out = mine;
}
