//> int out[5]
//> run special<<<1, 1>>>(out)
//> expect out = 0 1 2 7 8
template <class T> struct Depth {
    static constexpr int value = 0;
};
template <class T> struct Depth<T *> {
    static constexpr int value = 1 + Depth<T>::value;
};

template <class T> __device__ int code(T) { return 7; }
template <> __device__ int code<float>(float) { return 8; }

template <class T> constexpr int depth = Depth<T>::value;

__global__ void special(int *out) {
    out[0] = Depth<int>::value;
    out[1] = Depth<int *>::value;
    out[2] = depth<int **>;
    out[3] = code(1);
    out[4] = code(1.0f);
}
