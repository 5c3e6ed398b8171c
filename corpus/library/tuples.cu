//> int x = 17 5
//> int out[9]
//> run tuples<<<1, 1>>>(x, out)
//> expect out = 3 2 17 6 22 1 0 2 3
#include <tuple>

__device__ std::pair<int, int> divide(int a, int b) { return {a / b, a % b}; }

__global__ void tuples(const int *x, int *out) {
    auto [quotient, rest] = divide(x[0], x[1]);
    out[0] = quotient, out[1] = rest;
    std::tuple<int, float, char> items = std::make_tuple(x[0], x[1], 'a');
    std::get<1>(items) += 1;
    std::tie(out[2], out[3], std::ignore) = items;
    out[4] = std::apply([](int a, int b) { return a + b; }, std::make_tuple(x[0], x[1]));
    out[5] = std::make_tuple(1, x[1]) < std::make_tuple(1, x[0]);
    out[6] = divide(7, 2) != std::make_pair(3, 1);
    std::swap(quotient, rest);
    std::tie(out[7], out[8]) = std::make_pair(quotient, rest);
}
