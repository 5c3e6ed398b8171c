//> options --block-size 512 --split-blocks
//> refused
__global__ void waits(int *data) {
    __syncthreads();
    data[threadIdx.x] = 1;
}
