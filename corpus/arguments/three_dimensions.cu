//> int out[16]
//> run locate<<<1x2x1, 2x2x2>>>(out)
//> expect out = 0 1 10 11 100 101 110 111 1000 1001 1010 1011 1100 1101 1110 1111
__global__ void locate(int *out) {
    dim3 thread = threadIdx;
    int size = blockDim.x * blockDim.y * blockDim.z;
    int rank = (thread.z * blockDim.y + thread.y) * blockDim.x + thread.x;
    out[blockIdx.y * gridDim.x * size + rank] = blockIdx.y * 1000 + thread.z * 100 + thread.y * 10 + thread.x;
}
