//> int out[12]
//> run modes<<<3, 4>>>(out)
//> expect out = 42*4 2*4 -1*4
__global__ void modes(int *out) {
    int value = 0;
    switch (blockIdx.x) {
    case 0:
        value = 10 * __syncthreads_count(1);
    case 1:
        value += __syncthreads_count(threadIdx.x % 2);
        break;
    default:
        value = -1;
    }
    out[blockIdx.x * 4 + threadIdx.x] = value;
}
