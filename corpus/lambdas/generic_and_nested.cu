//> int out[3]
//> run nest<<<1, 1>>>(out)
//> expect out = 18 7 6
template <int N, class Body> __device__ void repeat(Body &&body) {
    for (int i = 0; i < N; i++) body(i);
}

template <class... T> __device__ int later(T... values) {
    return [=] { return (values + ...); }();
}

__global__ void nest(int *out) {
    int total = 0;
    repeat<3>([&](int i) { repeat<3>([&](auto j) { total += i + j; }); });
    out[0] = total;
    auto twice = [](auto x) { return x + x; };
    out[1] = twice(2) + twice(1.5f);
    out[2] = later(1, 2, 3);
}
