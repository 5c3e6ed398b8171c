//> int data = 1..101
//> int out[2]
//> run sum<<<3, 64, 256>>>(data, out, 100)
//> expect out = 2080 2970
__global__ void sum(const int *data, int *out, int n) {
    extern __shared__ int partial[];
    int id = threadIdx.x, index = blockIdx.x * blockDim.x + id;
    partial[id] = 0;
    if (index >= n) return;
    partial[id] = data[index];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (id < half) partial[id] += partial[id + half];
        __syncthreads();
    }
    if (id == 0) out[blockIdx.x] = partial[0];
}
