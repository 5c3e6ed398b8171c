// The values are those at 2^76 * subsequence + offset of the generator's definition.
//> uint states[24]
//> uint out[6]
//> run seed<<<1, 2>>>(states)
//> run draw<<<1, 2>>>(states, out)
//> expect out = 0x57994da7 0x80a0b46a 0xa693ea59 0x964b3a00 0x383c62fc 0x2230803a
#include <curand_kernel.h>

static_assert(sizeof(curandStateMRG32k3a_t) == 48);

__global__ void seed(curandStateMRG32k3a_t *states) { curand_init(0x123456789, 5 * threadIdx.x, 3, states + threadIdx.x); }

__global__ void draw(curandStateMRG32k3a_t *states, uint3 *out) {
    curandStateMRG32k3a_t state = states[threadIdx.x];
    unsigned first = curand(&state), second = curand(&state);
    skipahead(1000, &state);
    out[threadIdx.x] = make_uint3(first, second, curand(&state));
}
