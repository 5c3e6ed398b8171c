// A reference to a fixed address is a constant, which a lambda uses without capturing it.
//> int out[1]
//> run read<<<1, 1>>>(out)
//> expect out = 6
__device__ const int table[3] = {4, 5, 6};

__global__ void read(int *out) {
    const int &last = table[2];
    *out = [=] { return last; }();
}
