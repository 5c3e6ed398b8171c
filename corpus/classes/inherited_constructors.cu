//> int out[3]
//> run inherit<<<1, 1>>>(out)
//> expect out = 6 9 5
struct Base {
    int value;
    __device__ Base(int a, const int &b) : value(a * b) {}
    __device__ Base(int a) : value(a) {}
};

struct Derived : Base {
    using Base::Base;
    int extra = 9;
};

__global__ void inherit(int *out) {
    Derived product(2, 3), single(5);
    out[0] = product.value;
    out[1] = product.extra;
    out[2] = single.value;
}
