// cuRAND's device API: seeding, skipping ahead, and the distributions.
// Also: curand_uniform.h curand_normal.h curand_philox4x32_x.h
#pragma once
#include <curand.h>
#include <limits.h>
#include <stdint.h>
#include <ultima/random_engines.h>
#include <ultima/special.h>
#pragma clang force_cuda_host_device begin

typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;
typedef curandStateSobol32 curandStateSobol32_t;
typedef curandStateScrambledSobol32 curandStateScrambledSobol32_t;
typedef curandStateSobol64 curandStateSobol64_t;
typedef curandStateScrambledSobol64 curandStateScrambledSobol64_t;
typedef struct curandStateMtgp32 curandStateMtgp32_t;

template <class S, class = decltype(S::normals)>
void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, S *state) {
    S fresh = {};
    fresh.seed(seed);
    fresh.skip_subsequences(subsequence);
    if (offset != 0) fresh.skip(offset);
    *state = fresh;
}
template <class Word> void curand_init(const Word *directions, __ultima::u64 offset, __ultima::Sobol<Word> *state) {
    state->start(directions, 0, offset);
}
template <class Word>
void curand_init(const Word *directions, __ultima::u64 scramble, __ultima::u64 offset, __ultima::Sobol<Word> *state) {
    state->start(directions, scramble, offset);
}

template <class S> void skipahead(unsigned long long count, S *state) { state->skip(count); }
template <class S> void skipahead_subsequence(unsigned long long count, S *state) { state->skip_subsequences(count); }
template <class S> void skipahead_sequence(unsigned long long count, S *state) { state->skip_subsequences(count); }
inline void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state) { state->skip(count, 127); }

template <class S> auto curand(S *state) -> decltype(state->next()) { return state->next(); }
unsigned curand(curandStateMtgp32 *) __ultima_refuse("the MTGP32 generator is not supported", "use `curandStatePhilox4_32_10_t`");

namespace __ultima {

// Each point of a quasirandom sequence must give exactly one value.
template <class S> constexpr bool is_quasirandom = __is_base_of(Sobol<unsigned>, S) || __is_base_of(Sobol<u64>, S);

}  // namespace __ultima

// The middle of the interval that the bits stand for. Rounding can make that 1, but never 0.
template <class S> float curand_uniform(S *state) {
    auto bits = curand(state);
    return fmaf(unsigned(bits >> (8 * sizeof(bits) - 32)), 0x1p-32f, 0x1p-33f);
}

template <class S> double curand_uniform_double(S *state) {
    unsigned long long bits = curand(state);
    if constexpr (!__ultima::is_quasirandom<S>) bits = bits << 32 | curand(state);
    else if constexpr (sizeof(curand(state)) == 4) return (bits + 0.5) * 0x1p-32;
    return ((bits >> 11) + 0.5) * 0x1p-53;
}

namespace __ultima {

// The Box-Muller transform.
template <class Pair, class T> Pair normal_pair(T u, T v) {
    T radius = sqrt(-2 * log(u));
    return {radius * sinpi(2 * v), radius * cospi(2 * v)};
}

}  // namespace __ultima

#define __ultima_normals(T, suffix, save, restore, below_one)                                          \
    template <class S> T##2 curand_normal2##suffix(S *state) {                                         \
        T u = curand_uniform##suffix(state);                                                           \
        return __ultima::normal_pair<T##2>(u, curand_uniform##suffix(state));                          \
    }                                                                                                  \
    template <class S> T curand_normal##suffix(S *state) {                                             \
        if constexpr (__ultima::is_quasirandom<S>) {                                                   \
            return normcdfinv(fmin(curand_uniform##suffix(state), below_one));                         \
        } else {                                                                                       \
            state->normals.has_##T = !state->normals.has_##T;                                          \
            if (!state->normals.has_##T) return restore(state->normals.spare_##T);                     \
            T##2 pair = curand_normal2##suffix(state);                                                 \
            state->normals.spare_##T = save(pair.y);                                                   \
            return pair.x;                                                                             \
        }                                                                                              \
    }                                                                                                  \
    template <class S> T##4 curand_normal4##suffix(S *state) {                                         \
        T##2 a = curand_normal2##suffix(state), b = curand_normal2##suffix(state);                     \
        return {a.x, a.y, b.x, b.y};                                                                   \
    }                                                                                                  \
    template <class S> T curand_log_normal##suffix(S *state, T mean, T deviation) {                    \
        return exp(mean + deviation * curand_normal##suffix(state));                                   \
    }                                                                                                  \
    template <class S> T##2 curand_log_normal2##suffix(S *state, T mean, T deviation) {                \
        T##2 pair = curand_normal2##suffix(state);                                                     \
        return {exp(mean + deviation * pair.x), exp(mean + deviation * pair.y)};                       \
    }                                                                                                  \
    template <class S> T##4 curand_log_normal4##suffix(S *state, T mean, T deviation) {                \
        T##2 a = curand_log_normal2##suffix(state, mean, deviation), b = curand_log_normal2##suffix(state, mean, deviation); \
        return {a.x, a.y, b.x, b.y};                                                                   \
    }                                                                                                  \
    template <class S> T##4 curand_uniform4##suffix(S *state) {                                        \
        return {curand_uniform##suffix(state), curand_uniform##suffix(state), curand_uniform##suffix(state), \
                curand_uniform##suffix(state)};                                                        \
    }
__ultima_normals(float, , , , 1 - 0x1p-24f)
__ultima_normals(double, _double, __double_as_longlong, __longlong_as_double, 1 - 0x1p-53)

// By inversion, which searches outward from the mode and so takes about sqrt(lambda) steps.
template <class S> unsigned curand_poisson(S *state, double lambda) {
    double u = curand_uniform_double(state);
    if (!(lambda > 0)) return 0;
    if (lambda > 1e5) {
        // The next term of this Cornish-Fisher expansion is of the order of 1 / sqrt(lambda).
        double z = normcdfinv(fmin(u, 1 - 0x1p-53));
        return __double2uint_rn(lambda + sqrt(lambda) * z + (z * z - 1) / 6);
    }
    unsigned low = lambda, high = low;
    double down = exp(low * log(lambda) - lambda - lgamma(low + 1.0)), up = down;
    for (u -= up; u > 0 && up > 1e-30;) {
        if (low > 0 && (u -= down *= low-- / lambda) <= 0) return low;
        u -= up *= lambda / ++high;
    }
    return u > 0 ? unsigned(lambda) : high;
}

template <class S> uint4 curand4(S *state) { return {curand(state), curand(state), curand(state), curand(state)}; }
template <class S> double2 curand_uniform2_double(S *state) { return {curand_uniform_double(state), curand_uniform_double(state)}; }
template <class S> uint4 curand_poisson4(S *state, double lambda) {
    return {curand_poisson(state, lambda), curand_poisson(state, lambda), curand_poisson(state, lambda),
            curand_poisson(state, lambda)};
}

#pragma clang force_cuda_host_device end
