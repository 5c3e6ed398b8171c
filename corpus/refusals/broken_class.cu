//> refused
struct Broken {
    int copies = 0;
    Broken() = default;
    __device__ Broken(const Broken &other)[: copies(other.copies + 1) {}
    __device__ Broken(Broken &&other) : copies(other.copies) {}
};

struct Pair {
    Broken items[2];
};

__global__ void copy(int *out) {
    Pair first{}, second = first;
    Broken third = second.items[0];
    *out = third.copies;
}
