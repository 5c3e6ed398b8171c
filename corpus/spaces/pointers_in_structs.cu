//> int data = 1 2 3 4
//> run copy_back<<<1, 4>>>(data)
//> expect data = 40 30 20 10
template <class T> class Span {
    T *first;
    int size;

public:
    __device__ Span(T *first, int size) : first(first), size(size) {}
    __device__ T &operator[](int index) const { return first[index]; }
    __device__ T &from_end(int index) const { return (*this)[size - 1 - index]; }
};

struct Transfer {
    Span<int> from, to;
};

__device__ void run(const Transfer &transfer, int factor) { transfer.to[threadIdx.x] = transfer.from.from_end(threadIdx.x) * factor; }

__global__ void copy_back(int *data) {
    __shared__ int staged[4];
    Span<int> outside(data, 4), inside(staged, 4);
    run({outside, inside}, 10);
    __syncthreads();
    outside[threadIdx.x] = inside[threadIdx.x];
}
