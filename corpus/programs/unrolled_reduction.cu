// Each step is its own `if`, and the last six rely on the warp's threads moving together.
//> options --instantiate 'sum<256>'
//> int data = 1..257
//> int out[1]
//> run sum<256><<<1, 256>>>(data, out, 250)
//> expect out = 31375
template <int Threads> __global__ void sum(const int *data, int *out, int n) {
    __shared__ int partial[Threads];
    int id = threadIdx.x;
    partial[id] = 0;
    if (id >= n) return;
    partial[id] = data[id];
    __syncthreads();
    if (Threads >= 512) { if (id < 256) partial[id] += partial[id + 256]; __syncthreads(); }
    if (Threads >= 256) { if (id < 128) partial[id] += partial[id + 128]; __syncthreads(); }
    if (blockDim.x >= 128) { if (id < 64) partial[id] += partial[id + 64]; __syncthreads(); }
    if (id < 32) {
        volatile int *last = partial;
        if (blockDim.x >= 64) last[id] += last[id + 32];
        if (blockDim.x >= 32) last[id] += last[id + 16];
        if (blockDim.x >= 16) last[id] += last[id + 8];
        if (blockDim.x >= 8) last[id] += last[id + 4];
        if (blockDim.x >= 4) last[id] += last[id + 2];
        if (blockDim.x >= 2) last[id] += last[id + 1];
    }
    if (id == 0) *out = partial[0];
}
