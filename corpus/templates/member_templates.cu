//> int out[3]
//> run members<<<1, 1>>>(out)
//> expect out = 5 14 3
template <class T, int N> struct Array {
    T items[N];
    template <int Index> __device__ T get() const { return items[Index]; }
    __device__ T ends() const { return get<0>() + get<N - 1>(); }
    template <class U> __device__ Array<U, N> as() const;
    template <class U> struct Nested {
        U first = N;
    };
};

template <class T, int N> template <class U> __device__ Array<U, N> Array<T, N>::as() const {
    Array<U, N> result;
    for (int i = 0; i < N; i++) result.items[i] = U(items[i]);
    return result;
}

__global__ void members(int *out) {
    Array<float, 3> real = {4.5f, 5.5f, 10.5f};
    auto whole = real.as<int>();
    out[0] = whole.get<1>();
    out[1] = whole.ends();
    out[2] = Array<float, 3>::Nested<int>().first;
}
