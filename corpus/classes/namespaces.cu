//> int out[4]
//> run outer::lookup<<<1, 1>>>(out)
//> expect out = 1 2 3 4
namespace first {
struct Key {};
__device__ int value() { return 1; }
__device__ int found(Key) { return 3; }
}  // namespace first

namespace second::inner {
__device__ int value() { return 2; }
}

namespace {
__device__ int hidden() { return 4; }
}

namespace outer {
namespace shorter = second::inner;

__global__ void lookup(int *out) {
    using first::value;
    out[0] = value();
    out[1] = shorter::value();
    out[2] = found(first::Key{});
    out[3] = hidden();
}
}  // namespace outer
