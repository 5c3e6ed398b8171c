// The values are those at 2^67 * subsequence + offset of the generator's definition.
//> uint states[24]
//> uint out[6]
//> run seed<<<1, 2>>>(states)
//> run draw<<<1, 2>>>(states, out)
//> expect out = 0x44252e20 0xa21f049b 0xd5011643 0xd24f3d49 0x75ef6b 0x31bd1be8
#include <curand_kernel.h>

static_assert(sizeof(curandState) == 48);

__global__ void seed(curandState *states) { curand_init(0x123456789, 5 * threadIdx.x, 3, states + threadIdx.x); }

__global__ void draw(curandState *states, uint3 *out) {
    curandState state = states[threadIdx.x];
    unsigned first = curand(&state), second = curand(&state);
    skipahead(1000, &state);
    out[threadIdx.x] = make_uint3(first, second, curand(&state));
}
