//> int out[8]
//> run build<<<1, 1>>>(out)
//> expect out = 1 2 5 6 7 14 3 42
struct Inner {
    int value;
    __device__ Inner(int value = 42) : value(value) {}
};

class Outer {
public:
    int a = 1, b = a + 1;
    Inner inner;
    Outer() = default;
    __device__ Outer(int a) : a(a) {}
    __device__ Outer(int a, int factor) : Outer(a) { b = a * factor; }
    __device__ explicit Outer(Inner inner) : inner{inner} {}
};

__global__ void build(int *out) {
    Outer plain, one = 5, two(7, 2), wrapped{Inner(3)};
    out[0] = plain.a, out[1] = plain.b;
    out[2] = one.a, out[3] = one.b;
    out[4] = two.a, out[5] = two.b;
    out[6] = wrapped.inner.value;
    out[7] = two.inner.value;
}
