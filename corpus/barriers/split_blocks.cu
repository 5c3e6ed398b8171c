// The runner gives each thread a work-group of its own.
//> options --block-size 3,2 --split-blocks
//> int out[12]
//> run locate<<<2, 3x2>>>(out)
//> expect out = 2000 2001 2002 2010 2011 2012 2100 2101 2102 2110 2111 2112
__global__ void locate(int *out) {
    int rank = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[rank] = gridDim.x * 1000 + blockIdx.x * 100 + threadIdx.y * 10 + threadIdx.x;
}
