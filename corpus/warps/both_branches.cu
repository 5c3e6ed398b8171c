//> int out[64]
//> run sides<<<1, 64>>>(out)
//> expect out = 5*32 63..31:-1
__global__ void sides(int *out) {
    int id = threadIdx.x;
    if (id < 32) out[id] = __shfl_sync(~0u, id, 5);
    else out[id] = __shfl_xor_sync(~0u, id, 31);
}
