//> int out[5]
//> run defaults<<<1, 1>>>(out)
//> expect out = 5 7 6 1 11
struct Late {
    int value = 1;
    Late() = default;
    __device__ Late(const Late &);
};
__device__ Late::Late(const Late &) = default;

union Word {
    int whole;
    float real;
    __device__ Word &operator=(float x) { return real = x, *this; }
};

struct Empty {};

struct Adder {
    char total;
    __device__ void operator=(const Adder &other) { total += other.total; }
};

struct Tagged : Empty {
    Adder adder;
};

__global__ void defaults(int *out) {
    Late first;
    out[3] = first.value;
    first.value = 5;
    Late second = first;
    out[0] = second.value;
    Word a{7}, b{0};
    b = a;
    out[1] = b.whole;
    Tagged left{{}, {5}}, right{{}, {6}};
    left = right;
    out[2] = right.adder.total;
    out[4] = left.adder.total;
}
