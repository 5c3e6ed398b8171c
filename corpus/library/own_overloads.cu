// A source's own definitions are preferred to those that CUDA itself does not have.
//> options -D __CUDACC_RTC__
//> int out[4]
//> float pair[2]
//> run own_overloads<<<1, 1>>>(out, pair, 3)
//> expect out = 7 -3 4 3
//> expect pair = 3 0
typedef int uint;
constexpr int M_PI = 3;

template <class A, class B> __device__ int max(A a, B b) { return a + b; }
template <class T> __device__ T floor(T x) { return -x; }
__device__ void atomicAdd(float2 *address, float2 value) { atomicAdd(&address->x, value.x); }

__global__ void own_overloads(int *out, float2 *pair, uint n) {
    out[0] = max(n, 4.0f);
    out[1] = floor(n);
    out[2] = sizeof(fmax(1.0f, n));
    out[3] = M_PI;
    atomicAdd(pair, make_float2(n, n));
}
