// Warps are cut from the threads in x-major order, whatever the shape of the block.
//> int out[60]
//> run leaders<<<1, 5x4x3>>>(out)
//> expect out = 0*32 122*28
__global__ void leaders(int *out) {
    int rank = (threadIdx.z * 4 + threadIdx.y) * 5 + threadIdx.x;
    out[rank] = __shfl_sync(__activemask(), threadIdx.z * 100 + threadIdx.y * 10 + threadIdx.x, 0);
}
