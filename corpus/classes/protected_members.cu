//> int out[1]
//> run derive<<<1, 1>>>(out)
//> expect out = 6
template <class T> class Part {
protected:
    T value;
    __device__ Part() : value(6) {}
    __device__ ~Part() { value = 0; }
};

struct Whole : Part<int> {
    __device__ int get() const { return value; }
};

__global__ void derive(int *out) { *out = Whole().get(); }
