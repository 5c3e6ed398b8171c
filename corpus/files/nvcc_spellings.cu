// Clang rejects both of these as they stand.
//> int out[2]
//> run lanes<<<1, 2>>>(out)
//> expect out = 3 2
__global__ void lanes(int *out) {
    __shared__ alignas(16) int ids[2];
    asm("{ .reg .u32 size; mov.u32 size, %ntid.x; add.u32 %0, %laneid, size; }" : "=r"(ids[threadIdx.x]));
    __syncthreads();
    out[threadIdx.x] = ids[1 - threadIdx.x];
}
