//> int out[2]
//> run bind<<<1, 1>>>(out)
//> expect out = 20 10
struct Swapped {
    int a, b;
    template <size_t Index> __device__ int get() const { return Index ? a : b; }
};

namespace std {
template <class T> struct tuple_size;
template <size_t Index, class T> struct tuple_element;
template <> struct tuple_size<Swapped> {
    static constexpr size_t value = 2;
};
template <size_t Index> struct tuple_element<Index, Swapped> {
    using type = int;
};
}  // namespace std

__global__ void bind(int *out) {
    auto [first, second] = Swapped{10, 20};
    out[0] = first, out[1] = second;
}
