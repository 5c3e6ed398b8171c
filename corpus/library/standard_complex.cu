//> float x = 1 2 3 4
//> float out[4]
//> run standard_complex<<<1, 2>>>(x, out)
//> expect out = -10 28 3 -4
#include <cuda/std/complex>
#include <thrust/complex.h>

__global__ void standard_complex(const cuda::std::complex<float> *x, cuda::std::complex<float> *out) {
    __shared__ thrust::complex<float> mirrored[2];
    mirrored[1 - threadIdx.x] = {x[threadIdx.x].real(), -x[threadIdx.x].imag()};
    __syncthreads();
    if (threadIdx.x != 0) return;
    cuda::std::complex<float> sum;
    for (int i = 0; i < 2; i++) sum += pow(x[i], 2);
    out[0] = sum;
    out[1] = {mirrored[0].real(), mirrored[0].imag()};
}
