//> int up[32]
//> int down[32]
//> int flipped[32]
//> run shift<<<1, 32>>>(up, down, flipped)
//> expect up = 0 1 2 0..13 16 17 18 16..29
//> expect down = 3..16 13 14 15 19..32 29 30 31
//> expect flipped = 0..16 0..16
__global__ void shift(int *up, int *down, int *flipped) {
    int lane = threadIdx.x;
    up[lane] = __shfl_up_sync(~0u, lane, 3, 16);
    down[lane] = __shfl_down_sync(~0u, lane, 3, 16);
    flipped[lane] = __shfl_xor_sync(~0u, lane, 16, 16);
}
