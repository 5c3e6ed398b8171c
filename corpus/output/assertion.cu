// The thread that fails stops, and the others pass the barrier without it.
//> int out[4]
//> run checked<<<1, 4>>>(out)
//> expect out = 10 11 0 13
//> expect status = 1
//> prints assertion.cu:8: block 0, thread 2: assertion `index != 2` failed
__device__ int guarded(int index) {
    assert(index != 2);
    return index + 10;
}

__global__ void checked(int *out) {
    int value = guarded(threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = value;
}
