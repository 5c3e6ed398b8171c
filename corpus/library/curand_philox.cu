// The values are those at 2^66 * subsequence + offset of the generator's definition.
//> uint states[32]
//> uint out[6]
//> run seed<<<1, 2>>>(states)
//> run draw<<<1, 2>>>(states, out)
//> expect out = 0x9a70fa52 0x43d5dacf 0xc676e8b1 0x36c0638 0x10002ec6 0x1d72b207
#include <curand_kernel.h>

static_assert(sizeof(curandStatePhilox4_32_10_t) == 64);

__global__ void seed(curandStatePhilox4_32_10_t *states) { curand_init(0x123456789, 5 * threadIdx.x, 3, states + threadIdx.x); }

__global__ void draw(curandStatePhilox4_32_10_t *states, uint3 *out) {
    curandStatePhilox4_32_10_t state = states[threadIdx.x];
    unsigned first = curand(&state), second = curand(&state);
    skipahead(1000, &state);
    out[threadIdx.x] = make_uint3(first, second, curand(&state));
}
