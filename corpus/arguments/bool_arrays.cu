//> bool flags = 1 0 0 1
//> run invert<<<1, 4>>>(flags)
//> expect flags = 0 1 1 0
__global__ void invert(bool *flags) { flags[threadIdx.x] = !flags[threadIdx.x]; }
