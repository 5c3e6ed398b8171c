//> options --strict
//> float data = 1 2 3
//> run scale<float, 2><<<1, 3>>>(data)
//> expect data = 2 4 6
#include <cublas_v2.h>
#include <stdio.h>
#include <stdlib.h>

template <class T, int factor> __global__ void scale(T *data) { data[threadIdx.x] *= factor; }

int main(int count, char **words) {
    cudaDeviceProp properties;
    cudaStream_t stream;
    float *data;
    if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess || cudaStreamCreate(&stream)) exit(EXIT_FAILURE);
    uint32_t length = min(atoi(words[1]), properties.maxThreadsPerBlock);
    cudaMalloc(&data, length * sizeof(float));
    scale<float, 2><<<1, length, 0, stream>>>(data);
    fprintf(stderr, "%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
