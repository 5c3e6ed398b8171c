//> int x = 1 3 3 6 9
//> int out[11]
//> run algorithms<<<1, 1>>>(x, out)
//> expect out = 1 9 4 1 3 3 0 486 4 6 3
#include <algorithm>
#include <numeric>
#include <thrust/functional.h>

__global__ void algorithms(const int *x, int *out) {
    int own[5];
    *out++ = std::min(x[1], x[0]);
    *out++ = std::max({x[0], x[4], x[2]});
    *out++ = std::clamp(x[4], 0, 4);
    *out++ = std::lower_bound(x, x + 5, 3) - x;
    *out++ = std::upper_bound(x, x + 5, 3) - x;
    *out++ = std::find(x, x + 5, 6) - x;
    *out++ = std::all_of(x, x + 5, [](int v) { return v > 1; });
    *out++ = std::accumulate(x, x + 5, 1, std::multiplies<int>());
    std::copy(x, x + 5, own);
    std::reverse(std::begin(own), std::end(own));
    *out++ = std::min_element(own, own + 5) - own;
    *out++ = std::exchange(own[1], 0);
    *out++ = thrust::maximum<int>()(own[1], own[2]);
}
