//> int out[32]
//> run swap<<<1, 32>>>(out)
//> expect out = 16..32 0..16
__global__ void swap(int *out) {
    asm volatile("shfl.sync.bfly.b32 %0, %1, 16, 31, 0xffffffff;" : "=r"(out[threadIdx.x]) : "r"(threadIdx.x));
    asm volatile("bar.sync 0;");
}
