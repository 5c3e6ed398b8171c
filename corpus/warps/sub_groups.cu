//> options --target sub-groups --block-size 32,2
//> int out[64]
//> run scan<<<1, 32x2>>>(out)
//> expect out = 4*32 1..33
__global__ void scan(int *out) {
    int value = 1;
    if (threadIdx.y == 1) {
        for (int delta = 1; delta < 32; delta *= 2) {
            int before = __shfl_up_sync(~0u, value, delta);
            if (threadIdx.x >= delta) value += before;
        }
    } else {
        __syncwarp();
        value = __popc(__ballot_sync(~0u, threadIdx.x % 8 == 0));
    }
    out[threadIdx.y * 32 + threadIdx.x] = value;
}
