// Nothing here differs between threads, so nothing is rewritten.
//> int rounds = 2 0 3
//> int out[12]
//> run rotate_ids<<<3, 4>>>(rounds, out)
//> expect out = 2 3 0 1 0*4 3 0 1 2
__global__ void rotate_ids(const int *rounds, int *out) {
    __shared__ int ring[4];
    int count = rounds[blockIdx.x], value = threadIdx.x;
    if (count == 0) return;
    for (int round = 0;; round++) {
        if (round == count) break;
        ring[threadIdx.x] = value;
        __syncthreads();
        value = ring[(threadIdx.x + 1) % 4];
        __syncthreads();
    }
    out[blockIdx.x * 4 + threadIdx.x] = value;
}
