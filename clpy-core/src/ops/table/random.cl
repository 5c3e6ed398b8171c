// The samplers that need a loop, for the float type `real`.
//
// Each takes its element's Philox block as the seed of a small generator of its own. Each ends for
// any parameters, since the spare lanes of a vector hold arbitrary values.
#ifndef rng_included
#define rng_included

typedef struct { ulong a, b; } rng_State;

static rng_State rng_seeded(ulong low, ulong high) {
    const rng_State state = {low, high | 1};
    return state;
}

// In (0, 1), from xoroshiro128++ (Blackman and Vigna, 2021).
static real rng_uniform(rng_State* state) {
    const ulong a = state->a, sum = a + state->b, mixed = a ^ state->b;
    state->a = (a << 49 | a >> 15) ^ mixed ^ mixed << 21;
    state->b = mixed << 28 | mixed >> 36;
    const ulong bits = (sum << 17 | sum >> 47) + a;
    const int kept = sizeof(real) == 8 ? 53 : 24;
    return (real)(long)(bits >> (64 - kept) | 1) / (real)(1L << kept);
}

// Marsaglia's polar method.
static real rng_normal(rng_State* state) {
    for (;;) {
        const real x = 2 * rng_uniform(state) - 1, y = 2 * rng_uniform(state) - 1;
        const real square = x * x + y * y;
        if (square < 1) return x * sqrt(-2 * log(square) / square);
    }
}

// x log(x / mean) - excess, where excess = x - mean. Near the mean the two terms cancel, so a
// series takes over (Loader, 2000).
static real rng_deviance(real x, real mean, real excess) {
    const real ratio = excess / (x + mean), square = ratio * ratio;
    if (square > 0.01f) return x * log(x / mean) - excess;
    real series = 0;
    for (int power = 15; power > 1; power -= 2) series = (series + (real)1 / power) * square;
    return ratio * (excess + 2 * x * series);
}

// The logarithm of the Poisson probability of `count`, which is `excess` above `mean`. Binomial
// and hypergeometric probabilities are proportional to products of these.
static real rng_log_poisson(long count, real mean, real excess) {
    const real x = count;
    if (count < 16) {
        real factorial = 1;
        for (int k = 2; k <= count; k++) factorial *= k;
        return (count ? x * log(mean) : 0) - mean - log(factorial);
    }
    const real r = 1 / (x * x);
    const real stirling = (1 - r * (1 - r * (2 - r * 1.5f) / 7) / 30) / (12 * x);
    const real pi = 4 * atan((real)1);
    return -rng_deviance(x, mean, excess) - stirling - log(2 * pi * x) / 2;
}

// A mean as a whole number and a fraction, so that counts stay exact where `real` is not.
typedef struct { long whole; real fraction; } rng_Mean;

static rng_Mean rng_split(real mean) {
    const rng_Mean parts = {(long)mean, mean - floor(mean)};
    return parts;
}

// The whole part of mean + offset, or -1 if that is not between 0 and `most`.
static long rng_count_at(rng_Mean mean, real offset, long most) {
    const real steps = floor(mean.fraction + offset);
    if (!(fabs(steps) < 0x1p62f) || (long)steps > most - mean.whole) return -1;
    return max(mean.whole + (long)steps, -1L);
}

static real rng_excess(long count, rng_Mean mean) {
    return (real)(count - mean.whole) - mean.fraction;
}

// Inversion, for a small mean. P(k) / P(k - 1) is rate / k - decline.
static long rng_search(rng_State* state, real first, real rate, real decline, long most) {
    for (;;) {
        real rest = rng_uniform(state), probability = first;
        // Rounding can leave the probabilities' sum short of `rest`: then it starts again.
        for (int count = 0; count <= most && count < 100; count++) {
            if (rest <= probability) return count;
            rest -= probability;
            probability *= rate / (count + 1) - decline;
        }
    }
}

// Marsaglia and Tsang (2000). `x` is a standard normal value.
void rng_gamma(ulong low, ulong high, real shape, real x, real* result) {
    *result = shape < 0 ? (real)NAN : shape;
    if (!(shape > 0 && shape < INFINITY)) return;
    rng_State state = rng_seeded(low, high);
    const real d = (shape < 1 ? shape + 1 : shape) - (real)1 / 3, c = 1 / (3 * sqrt(d));
    for (;; x = rng_normal(&state)) {
        const real t = c * x, square = x * x, u = rng_uniform(&state);
        if (!(t > -1)) continue;
        const real excess = d * t * (3 + t * (3 + t));
        *result = t < -0.25f ? d * (1 + t) * (1 + t) * (1 + t) : d + excess;
        if (u < 1 - 0.0331f * square * square) break;
        if (log(u) < square / 2 - rng_deviance(d, *result, -excess)) break;
    }
    if (shape < 1) *result *= exp(log(rng_uniform(&state)) / shape);
}

// The density is proportional to exp(-2 kappa sin^2(angle / 2)), which lies under a constant,
// and under a normal curve since |sin(angle / 2)| >= |angle| / pi.
void rng_vonmises(ulong low, ulong high, real kappa, real* result) {
    *result = kappa == INFINITY ? 0 : (real)NAN;
    if (!(kappa >= 0 && kappa < INFINITY)) return;
    rng_State state = rng_seeded(low, high);
    const real pi = 4 * atan((real)1), root = sqrt(kappa);
    for (;;) {
        const real x = kappa < 0.5f ? 0 : rng_normal(&state);
        const real turn = kappa < 0.5f ? 2 * rng_uniform(&state) - 1 : x / (2 * root);
        const real chord = root * sin(pi / 2 * turn);
        *result = pi * turn;
        if (fabs(turn) <= 1 && log(rng_uniform(&state)) <= x * x / 2 - 2 * chord * chord) return;
    }
}

// Transformed rejection with a squeeze (Hormann, 1993).
void rng_poisson(ulong low, ulong high, real mean, long* result) {
    *result = mean > 0 ? LONG_MAX : 0;
    if (!(mean > 0 && mean < 0x1p63f)) return;
    rng_State state = rng_seeded(low, high);
    if (mean < 10) {
        *result = rng_search(&state, exp(-mean), mean, 0, LONG_MAX);
        return;
    }
    const rng_Mean centre = rng_split(mean);
    const real b = 0.931f + 2.53f * sqrt(mean), a = 0.02483f * b - 0.059f;
    for (;;) {
        const real u = rng_uniform(&state) - 0.5f, v = rng_uniform(&state), edge = 0.5f - fabs(u);
        const long count = *result = rng_count_at(centre, (2 * a / edge + b) * u + 0.43f, LONG_MAX);
        if (count < 0) continue;
        if (edge >= 0.07f && v <= 0.9277f - 3.6224f / (b - 2)) return;
        const real height = v * (1.1239f + 1.1328f / (b - 3.4f)) / (a / (edge * edge) + b);
        if (log(height) <= rng_log_poisson(count, mean, rng_excess(count, centre))) return;
    }
}

// Up to a constant, the logarithm of the chance of `count` successes in `trials`.
static real rng_log_binomial(long count, long trials, real p, real excess) {
    return rng_log_poisson(count, trials * p, excess)
        + rng_log_poisson(trials - count, trials * (1 - p), -excess);
}

// Transformed rejection with a squeeze (Hormann, 1993), for p up to a half.
static long rng_rarer_outcomes(rng_State* state, long trials, real p) {
    const real mean = trials * p, odds = p / (1 - p);
    if (mean < 10) {
        return rng_search(state, exp(trials * log1p(-p)), ((real)trials + 1) * odds, odds, trials);
    }
    const rng_Mean centre = rng_split(mean);
    const real spread = sqrt(mean * (1 - p));
    const real b = 1.15f + 2.53f * spread, a = 0.0248f * b + 0.01f * p - 0.0873f;
    for (;;) {
        const real u = rng_uniform(state) - 0.5f, v = rng_uniform(state), edge = 0.5f - fabs(u);
        const long count = rng_count_at(centre, (2 * a / edge + b) * u + 0.5f, trials);
        if (count < 0) continue;
        if (edge >= 0.07f && v <= 0.92f - 4.2f / b) return count;
        const long mode = rng_count_at(centre, p, trials);
        const real height = v * (2.83f + 5.1f / b) * spread / (a / (edge * edge) + b);
        const real peak = rng_log_binomial(mode, trials, p, rng_excess(mode, centre));
        if (log(height) + peak <= rng_log_binomial(count, trials, p, rng_excess(count, centre))) {
            return count;
        }
    }
}

void rng_binomial(ulong low, ulong high, long trials, real p, long* result) {
    rng_State state = rng_seeded(low, high);
    trials = max(trials, 0L);
    const real rarer = p > 0.5f ? 1 - p : p;
    const long count = rarer > 0 ? rng_rarer_outcomes(&state, trials, rarer) : 0;
    *result = p > 0.5f ? trials - count : count;
}

// The ratio of uniforms (Stadlober, 1990), where `marked` and `taken` are at most half of `total`.
static long rng_overlap(rng_State* state, long total, long marked, long taken) {
    const long most = min(marked, taken);
    if (most == 0) return 0;
    const real p = (real)taken / total, mean = marked * p;
    const real variance = mean * (1 - p) * ((real)(total - marked) / (total - 1));
    const real width = 1.7156f * sqrt(variance + 0.5f) + 0.899f;
    const rng_Mean centre = rng_split(mean);
    const long mode = rng_count_at(centre, ((real)(marked + taken + 1) - 2 * mean) / ((real)total + 2), most);
    // The first pass finds the height of the mode, and later ones try candidates.
    real peak = 0, u = 0;
    for (long count = clamp(mode, 0L, most);;) {
        if (count >= 0) {
            const real excess = rng_excess(count, centre);
            const real height = rng_log_binomial(count, marked, p, excess)
                + rng_log_binomial(taken - count, total - marked, p, -excess);
            if (u == 0) peak = height;
            else if (2 * log(u) + peak <= height) return count;
        }
        u = rng_uniform(state);
        count = rng_count_at(centre, 0.5f + width * (rng_uniform(state) - 0.5f) / u, most);
    }
}

// The last parameter only selects the precision.
void rng_hypergeometric(ulong low, ulong high, long good, long bad, long sample, real unused,
                        long* result) {
    rng_State state = rng_seeded(low, high);
    good = clamp(good, 0L, LONG_MAX / 2);
    bad = clamp(bad, 0L, LONG_MAX / 2);
    const long total = good + bad;
    sample = clamp(sample, 0L, total);
    const long taken = min(sample, total - sample);
    const long count = rng_overlap(&state, total, min(good, bad), taken);
    const long good_taken = good <= bad ? count : taken - count;
    *result = taken == sample ? good_taken : good - good_taken;
}

// Devroye's rejection from a Pareto curve (1986), which is cut off where int64 ends.
void rng_zipf(ulong low, ulong high, real exponent, long* result) {
    *result = 0;
    if (!(exponent > 1)) return;
    rng_State state = rng_seeded(low, high);
    const real power = exponent - 1, log_two = log((real)2);
    const real reach = expm1(-63 * log_two * power), first = -expm1(-log_two * power);
    for (;;) {
        const real x = 1 + floor(expm1(-log1p(rng_uniform(&state) * reach) / power));
        if (x < 0x1p63f && rng_uniform(&state) * x * -expm1(-power * log1p(1 / x)) <= first) {
            *result = (long)x;
            return;
        }
    }
}

#endif
