//> short data = 1 2
//> run negate<short><<<1, 2>>>(data)
//> expect data = -1 -2
template <class T> __global__ void negate(T *data) { data[threadIdx.x] = -data[threadIdx.x]; }

template __global__ void negate<short>(short *);
template __global__ void negate(float *data);
