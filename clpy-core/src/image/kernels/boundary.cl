// What lies beyond the ends of an axis. The numbers are those of `Boundary`.

#define CONSTANT 0
#define NEAREST 1
#define REFLECT 2
#define MIRROR 3
#define WRAP 4

// The index in an axis of `extent` > 0 elements that stands for `index`, or -1 for the constant.
INLINE long folded(long index, long extent, int mode) {
    if ((ulong)index < (ulong)extent) return index;
    if (mode == CONSTANT) return -1;
    // Mesa 22 takes `index < 0` to be false for an index that was widened from 32 bits.
    const bool is_before = index < extent;
    if (mode == NEAREST || extent == 1) return is_before ? 0 : extent - 1;
    long period = mode == WRAP ? extent : 2 * (extent - (mode == MIRROR));
    long phase = is_before ? index + period : index;
    // Only an index that is more than a period away needs the slow division.
    if ((ulong)phase >= (ulong)period) {
        phase %= period;
        if (phase < 0) phase += period;
    }
    return phase < extent ? phase : period - (mode == REFLECT) - phase;
}
