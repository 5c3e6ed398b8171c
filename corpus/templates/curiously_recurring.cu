//> int data = 5 6
//> int out[2]
//> run shapes<<<1, 1>>>(data, out)
//> expect out = 12 16
template <class Derived> struct Doubler {
    __device__ int twice(int index) const { return 2 * static_cast<const Derived *>(this)->get(index); }
};

template <class T> struct View : Doubler<View<T>> {
    const T *data;
    __device__ View(const T *data) : data(data) {}
    __device__ T get(int index) const { return data[index]; }
};

__global__ void shapes(const int *data, int *out) {
    int mine[2] = {7, 8};
    out[0] = View<int>(data).twice(1);
    out[1] = View<int>(mine).twice(1);
}
