//> int out[8]
//> run sizes<<<1, 1>>>(out)
//> expect out = 8 8 24 16 8 6 0 1
struct Mixed {
    char tag;
    long long value;
    short tail;
};

__global__ void sizes(int *out) {
    int untouched = 0;
    out[0] = sizeof(long);
    out[1] = sizeof(void *);
    out[2] = sizeof(Mixed);
    out[3] = offsetof(Mixed, tail);
    out[4] = alignof(Mixed);
    out[5] = sizeof "hello";
    (void)sizeof(untouched++);
    out[6] = untouched + decltype(untouched)();
    out[7] = noexcept(untouched + 1) && __is_trivially_copyable(Mixed);
}
