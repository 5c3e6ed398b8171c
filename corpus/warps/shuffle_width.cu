//> int out[32]
//> run broadcast<<<1, 32>>>(out)
//> expect out = 1*8 9*8 17*8 25*8
__global__ void broadcast(int *out) { out[threadIdx.x] = __shfl_sync(0xffffffff, threadIdx.x, 9, 8); }
