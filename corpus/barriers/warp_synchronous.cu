// The last steps have no barriers, and rely on a warp's threads moving together.
//> int data = 1..129
//> run sum<<<1, 128>>>(data)
//> expect data = 8256 2..129
__device__ void finish(volatile int *partial, int id) {
    for (int half = 32; half > 0; half /= 2) partial[id] += partial[id + half];
}

__global__ void sum(int *data) {
    __shared__ int partial[128];
    int id = threadIdx.x;
    partial[id] = data[id];
    __syncthreads();
    if (id < 64) partial[id] += partial[id + 64];
    __syncthreads();
    if (id < 32) finish(partial, id);
    if (id == 0) data[0] = partial[0];
}
