//> float data = 0..256
//> float out[1]
//> run sum<<<1, 256>>>(data, out)
//> expect out = 32640
__device__ float warp_sum(float value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void sum(const float *data, float *out) {
    __shared__ float partial[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float value = warp_sum(data[threadIdx.x]);
    if (lane == 0) partial[warp] = value;
    __syncthreads();
    if (warp == 0) {
        value = warp_sum(lane < blockDim.x / 32 ? partial[lane] : 0);
        if (lane == 0) *out = value;
    }
}
