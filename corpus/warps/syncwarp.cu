//> int out[64]
//> run rotate_odd_warp<<<1, 64>>>(out)
//> expect out = 0*32 33..64 32
__global__ void rotate_odd_warp(int *out) {
    __shared__ int ids[32];
    if (threadIdx.x / 32 == 1) {
        ids[threadIdx.x % 32] = threadIdx.x;
        __syncwarp();
        out[threadIdx.x] = ids[(threadIdx.x + 1) % 32];
    }
}
