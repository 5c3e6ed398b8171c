//> refused
__global__ void unknown(unsigned *out) { asm volatile("mov.u32 %0, %%smid;" : "=r"(*out)); }

__global__ void copy(unsigned shared, const void *from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared), "l"(from));
}

__global__ void branch() { asm volatile("again: bra again;"); }
