// After the early return, `mine` is named only once, but must live on.
//> int out[4]
//> run keep<<<1, 4>>>(out)
//> expect out = 10 21 12 0
__global__ void keep(int *out) {
    int id = threadIdx.x;
    if (id == 3) return;
    int mine[2] = {10 + id, 20 + id};
    int *chosen = mine + id % 2;
    __syncthreads();
    out[id] = *chosen;
}
