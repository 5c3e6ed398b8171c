//> uint out[7]
//> run vote<<<1, 40>>>(out)
//> expect out = 0xaaaaaaaa 1 0 1 0x11111111 0x00010001 0xff
__global__ void vote(unsigned *out) {
    int id = threadIdx.x;
    if (id >= 32) {
        out[6] = __activemask();
        return;
    }
    out[0] = __ballot_sync(~0u, id % 2);
    out[1] = __any_sync(~0u, id == 31);
    out[2] = __all_sync(~0u, id != 31);
    out[3] = __uni_sync(~0u, id > 50);
    if (id % 4 == 0) {
        unsigned active = __activemask();
        out[4] = active;
        out[5] = __ballot_sync(active, id % 16 == 0);
    }
}
