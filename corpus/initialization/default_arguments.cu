//> int out[3]
//> run defaults<<<1, 1>>>(out)
//> expect out = 31 8 12
struct Pair {
    int a, b;
};

__device__ int scaled(int x, int factor = 10, const Pair &offset = {1, 2});
__device__ int scaled(int x, int factor, const Pair &offset) { return x * factor + offset.a; }
template <class T> __device__ int width(int bytes = sizeof(T), T zero = T{}) { return bytes + zero; }

__global__ void defaults(int *out) {
    out[0] = scaled(3);
    out[1] = width<long long>();
    out[2] = scaled(3, 2, {6});
}
