//> float out[4]
//> run carve<<<1, 4, 32>>>(out)
//> expect out = 4.5 3 1.5 0
extern __shared__ unsigned char pool[];

template <class T> __device__ T *typed_pool() {
    extern __shared__ __align__(8) int words[];
    return reinterpret_cast<T *>(words);
}

__global__ void carve(float *out) {
    extern __shared__ float halves[];
    int *counts = (int *)&pool[4 * sizeof(float)];
    halves[threadIdx.x] = threadIdx.x * 0.5f;
    counts[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = typed_pool<float>()[3 - threadIdx.x] + typed_pool<int>()[7 - threadIdx.x];
}
