//> long s = 0 0 -1 0 0
//> ulong u = 0 500 5 0 0
//> run atomics_64_bit<<<2, 8>>>(s, u)
//> expect s = -8 7 -65536 65535 16
//> expect u = 120 380 6 9 15
__global__ void atomics_64_bit(long long *s, unsigned long long *u) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicMin(s, i - 8);
    atomicMax(s + 1, i - 8);
    atomicAnd(s + 2, ~(1 << i));
    atomicOr_system(s + 3, 1 << i);
    atomicXor(s + 4, i + 1);
    atomicAdd_system(u, i);
    atomicSub(u + 1, i);
    atomicCAS(u + 2, 5, 6);
    atomicExch(u + 3, 9);
    atomicMax(u + 4, i);
}
