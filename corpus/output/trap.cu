//> int out = 5 5
//> run stop<<<1, 2>>>(out)
//> expect out = 1 5
//> expect status = 2
__global__ void stop(int *out) {
    if (threadIdx.x == 1) __trap();
    out[threadIdx.x] = 1;
}
