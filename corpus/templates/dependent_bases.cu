//> int out[3]
//> run layers<<<1, 1>>>(out)
//> expect out = 1 2 3
namespace store {
template <int Index, class T> struct Slot {
    T value;
};

template <class A, class B> struct Couple : Slot<0, A>, Slot<1, B> {
    int third = 3;
    __device__ Couple(A a, B b) : Slot<0, A>{a}, Slot<1, B>{b} {}
};

template <int Index, class T> __device__ T &get(Slot<Index, T> &slot) { return slot.value; }
}  // namespace store

__global__ void layers(int *out) {
    store::Couple couple(char(1), 2ll);
    out[0] = store::get<0>(couple);
    out[1] = store::get<1>(couple);
    out[2] = couple.third;
}
