//> refused
__global__ void skip(int *data) {
    if (threadIdx.x > 3) goto done;
    __syncthreads();
done:
    data[threadIdx.x] = 1;
}
