// Moments of 100,000 draws. The tolerance is over four standard errors of the least certain one.
//> double out[12]
//> run moments<<<1, 1>>>(out)
//> expect out within 0.025 = 0.5 0.08333 1 1 1 1 1.03174 0.06865 3.5 3.5 200000 200000
#include <curand_kernel.h>

template <class F> __device__ void measure(double *out, F draw) {
    const int count = 100000;
    double sum = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        double x = draw();
        sum += x, squares += x * x;
    }
    out[0] = sum / count, out[1] = squares / count - out[0] * out[0];
}

__global__ void moments(double *out) {
    curandState state;
    curand_init(7, 0, 0, &state);
    measure(out, [&] { return curand_uniform(&state); });
    measure(out + 2, [&] { return 1 + curand_normal(&state); });
    measure(out + 4, [&] { return 1 + curand_normal_double(&state); });
    measure(out + 6, [&] { return curand_log_normal(&state, 0, 0.25f); });
    measure(out + 8, [&] { return curand_poisson(&state, 3.5); });
    measure(out + 10, [&] { return curand_poisson(&state, 200000); });
}
