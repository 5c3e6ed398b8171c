// Too large for the constant memory of some devices, so the host gives it a buffer.
//> int out[2]
//> run look_up<<<1, 2>>>(out)
//> expect out = 4 5
__device__ const int table[20000] = {4, 5};

__global__ void look_up(int *out) { out[threadIdx.x] = table[threadIdx.x]; }
