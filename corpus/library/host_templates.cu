// The launch is found only if the host template around it has no error.
//> options --strict
//> int data = 1 2 3
//> run negate<int><<<1, 3>>>(data)
//> expect data = -1 -2 -3
#include <cuda_runtime.h>
#include <iostream>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

template <class T> __global__ void negate(T *data) { data[threadIdx.x] = -data[threadIdx.x]; }

template <class T> void run(std::vector<T> &values) {
    T *data;
    if (cudaError_t error = cudaMalloc(&data, values.size() * sizeof(T))) {
        throw std::runtime_error(std::string("no memory: ") + cudaGetErrorString(error));
    }
    cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    negate<<<1, values.size()>>>(data);
    std::cout << typeid(T).name() << values[0] << std::endl;
}

int main() {
    std::vector<int> values = {1, 2, 3};
    run(values);
}
