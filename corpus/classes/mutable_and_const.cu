//> int out[2]
//> run cache<<<1, 1>>>(out)
//> expect out = 2 21
struct Meter {
    mutable int reads = 0;
    __device__ int get() const { return ++reads, 1; }
    __device__ int get() { return 20; }
};

__global__ void cache(int *out) {
    const Meter fixed;
    Meter free;
    fixed.get();
    out[1] = fixed.get() + free.get();
    out[0] = fixed.reads;
}
