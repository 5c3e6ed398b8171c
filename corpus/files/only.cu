//> options --only second
//> int out[1]
//> run second<<<1, 1>>>(out)
//> expect out = 2
__device__ int first_count = 1, second_count = 2;

__global__ void first(int *out) { *out = first_count; }

__global__ void second(int *out) { *out = second_count; }
