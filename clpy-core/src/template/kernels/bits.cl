// The `width` bytes of a mask from `first`, as bits. Those from `end` on count as zero.
INLINE ulong bits_at(global const uchar* mask, long first, long end, int width) {
    if (first >= end) return 0;
    ulong bits = 0;
    UNROLL for (int k = 0; k < width; k += 8) {
        const ulong bytes = as_ulong(vload8(0, mask + first + k)), low = 0x7f7f7f7f7f7f7f7fUL;
        // Sets the top bit of each byte that is not zero, and then gathers those bits.
        const ulong tops = (((bytes & low) + low) | bytes) & ~low;
        bits |= tops * 0x0002040810204081UL >> 56 << k;
    }
    return end - first < width ? bits & ((1UL << (end - first)) - 1) : bits;
}
