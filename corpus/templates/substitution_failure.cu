//> int out[2]
//> run detect<<<1, 1>>>(out)
//> expect out = 9 -1
struct Sized {
    __device__ int size() const { return 9; }
};

template <class T> __device__ auto size_of(const T &value, int) -> decltype(value.size()) { return value.size(); }
template <class T> __device__ int size_of(const T &, long) { return -1; }

__global__ void detect(int *out) {
    out[0] = size_of(Sized{}, 0);
    out[1] = size_of(3.0f, 0);
}
