//> int out[3]
//> run apply_all<<<1, 1>>>(out)
//> expect out = 7 12 4
__device__ int add(int a, int b) { return a + b; }

template <class T> struct Times {
    __device__ T operator()(T a, T b) const { return a * b; }
};

template <int (*Operation)(int, int)> __device__ int with_function() { return Operation(3, 4); }
template <template <class> class Operation> __device__ int with_functor() { return Operation<int>()(3, 4); }
template <class T, int N> __device__ int length(const T (&)[N]) { return N; }

__global__ void apply_all(int *out) {
    out[0] = with_function<add>();
    out[1] = with_functor<Times>();
    out[2] = length("abc");
}
