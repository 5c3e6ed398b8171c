//> uint same[32]
//> int out[4]
//> run group<<<1, 32>>>(same, out)
//> expect same = (0x55555555 0xaaaaaaaa)*16
//> expect out = 496 -3 0 22
__global__ void group(unsigned *same, int *out) {
    int lane = threadIdx.x, all_match;
    same[lane] = __match_any_sync(~0u, lane % 2 * 1.5f);
    out[0] = __reduce_add_sync(~0u, lane);
    out[1] = __reduce_min_sync(~0u, lane - 3);
    out[2] = __match_all_sync(~0u, lane, &all_match) + all_match;
    if (lane / 4 == 1) out[3] = __reduce_add_sync(0xf0, lane);
}
