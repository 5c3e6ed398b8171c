// With these directions, the points are the bit-reversed Gray codes.
//> float out[6]
//> run sobol<<<1, 1>>>(out)
//> expect out within 1e-6 = 0.5 0.75 0.25 0.125 0.67448975 0.25
#include <curand_kernel.h>

__global__ void sobol(float *out) {
    curandDirectionVectors32_t directions;
    for (int i = 0; i < 32; i++) directions[i] = 0x80000000u >> i;
    curandStateSobol32_t state;
    curand_init(directions, 1, &state);
    for (int i = 0; i < 3; i++) out[i] = curand_uniform(&state);
    skipahead(3, &state);
    out[3] = curand_uniform(&state);
    curand_init(directions, 2, &state);
    out[4] = curand_normal(&state);
    curandStateScrambledSobol32_t scrambled;
    curand_init(directions, 0xc0000000u, 1, &scrambled);
    out[5] = curand_uniform(&scrambled);
}
