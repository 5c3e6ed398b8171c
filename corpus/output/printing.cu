//> run report<<<1, 1>>>(-7, 2.5)
//> prints -7 4294967289 ff -7000000000 8 | 2.50 2.5e+00 |   x|yes 100%
__global__ void report(int whole, float real) {
    printf("%d %u %hhx %lld %zu | %.2f %.1e |%*c|%s 100%%\n", whole, whole, 0x1ff, whole * 1000000000ll, sizeof(long),
           real, real, 4, 'x', "yes");
}
