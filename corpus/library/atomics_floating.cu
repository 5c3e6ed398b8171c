//> float f = 0 0 1
//> double d[1]
//> run atomics_floating<<<4, 16>>>(f, d)
//> expect f = 64 128 2.5
//> expect d = 32.00000005960464477539
__global__ void atomics_floating(float *f, double *d) {
    __shared__ double sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd_block(&sum, 0.5 + 0x1p-30);
    atomicAdd((float2 *)f, make_float2(1, 2));
    atomicExch(f + 2, 2.5f);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(d, sum);
}
