//> int out[2]
//> run place<<<1, 1>>>(out)
//> expect out = 6 -1
#include <new>

struct Slot {
    int value;
    __device__ Slot(int a, int b) : value(a * b) {}
    __device__ ~Slot() { value = -1; }
};

__global__ void place(int *out) {
    new (out) Slot(2, 3);
    Slot *second = new (out + 1) Slot{4, 5};
    second->~Slot();
}
