//> int out = -1*64
//> run reverse<<<1, 64>>>(out, 40)
//> expect out = 39..-1:-1 -1*24
__global__ void reverse(int *out, int n) {
    __shared__ int ids[64];
    int id = threadIdx.x;
    if (id >= n) return;
    ids[id] = id;
    __syncthreads();
    out[id] = ids[n - 1 - id];
}
