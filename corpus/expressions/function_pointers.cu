//> int out[7]
//> run dispatch<<<1, 1>>>(out, 1)
//> expect out = 12 7 -1 12 7 1 9
typedef int (*Operation)(int, int);

__device__ int add(int a, int b) { return a + b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ void store(int &target) { target = 9; }
__device__ Operation table[] = {add, &multiply};

__device__ int apply(Operation operation) { return (*operation)(3, 4); }
template <class F> __device__ int forward(F &&function) { return function(3, 4); }
__device__ Operation pick(bool first) { return first ? add : nullptr; }

__global__ void dispatch(int *out, int which) {
    out[0] = table[which](3, 4);
    out[1] = apply(add);
    out[2] = apply([](int a, int b) { return a - b; });
    out[3] = forward(multiply);
    out[4] = pick(which)(3, 4);
    out[5] = !pick(!which);
    auto *action = store;
    action(out[6]);
}
