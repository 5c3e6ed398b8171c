//> int out[5]
//> run packs<<<1, 1>>>(out)
//> expect out = 10 3 123 9 0
template <class... T> __device__ auto sum(T... values) { return (values + ... + 0); }
template <class... T> __device__ int count(T &&...) { return sizeof...(T); }

template <int... Digits> __device__ int number() {
    int result = 0;
    ((result = result * 10 + Digits), ...);
    return result;
}

__device__ int largest(int only) { return only; }
template <class... Rest> __device__ int largest(int first, Rest... rest) {
    int other = largest(rest...);
    return first > other ? first : other;
}

__global__ void packs(int *out) {
    out[0] = sum(1, 2u, 3ll, char(4));
    out[1] = count(1, out, 2.0f);
    out[2] = number<1, 2, 3>();
    out[3] = largest(3, 9, 2);
    out[4] = sum();
}
