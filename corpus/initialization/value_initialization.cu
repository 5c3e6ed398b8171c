//> int out = 9*7
//> run zero<<<1, 1>>>(out)
//> expect out = 0 0 0 5 0 0 1
struct Plain {
    int a;
    float b[2];
};

struct Partial {
    int set = 5;
    int unset;
};

template <class T> __device__ T make() { return T(); }

__global__ void zero(int *out) {
    int scalar{};
    Plain plain{};
    int array[4] = {};
    out[0] = scalar + make<int>();
    out[1] = plain.a + plain.b[1] + make<Plain>().b[0];
    out[2] = array[3];
    out[3] = make<Partial>().set;
    out[4] = make<Partial>().unset;
    out[5] = float{} + int{0};
    out[6] = make<int *>() == nullptr;
}
