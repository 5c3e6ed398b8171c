//> refused
template <int N> __device__ int times(int x) { return N * x; }

__global__ void choose(int *x) {
    int (*table[])(int) = {times<2>, times<3>};
    *x = table[*x](5);
}
