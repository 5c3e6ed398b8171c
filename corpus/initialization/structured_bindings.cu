//> int out[6]
//> run bind<<<1, 1>>>(out)
//> expect out = 3 2 50 1 20 17
struct Division {
    int quotient, remainder;
};

__device__ Division divide(int a, int b) { return {a / b, a % b}; }

__global__ void bind(int *out) {
    auto [quotient, remainder] = divide(17, 5);
    out[0] = quotient, out[1] = remainder;
    int pair[2] = {1, 2};
    auto [old_first, old_second] = pair;
    auto &[first, second] = pair;
    first = 50;
    out[2] = pair[0], out[3] = old_first, out[4] = second * 10;
    Division all[2] = {{1, 2}, {3, 5}};
    for (const auto &[a, b] : all) out[5] += a * b;
}
