//> int out = 0 0
//> run guard<<<1, 1>>>(out)
//> expect out = 3 7
template <class T> struct Restore {
    T &target;
    T saved;
    __device__ Restore(T &target) : target(target), saved(target) {}
    __device__ ~Restore() { target = saved; }
};

__global__ void guard(int *out) {
    out[0] = 3;
    Restore<int> restore(out[0]);
    out[0] = 7;
    out[1] = out[0];
}
