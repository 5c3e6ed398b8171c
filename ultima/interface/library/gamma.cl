// The gamma function and its quotients. OpenCL's lgamma promises no accuracy, and its tgamma misses the factorials.

bool is_pole(real x) { return x <= 0 && is_whole(x); }

real gamma_sign(real x) { return x < 0 ? alternation(floor(x)) : 1.0; }

// log(gamma(x)) less Stirling's formula, for x >= 10.
real stirling_error(real x) { return stirling_rest(1 / (x * x)) / x; }

// Minus the derivative of that.
real stirling_decline(real x) { return digamma_rest(1 / (x * x)) / (x * x); }

// gamma(x) as a numerator and a denominator, for |x| < 24.
Pair near_gamma(real x) {
    real nearest = rint(x), t = x - nearest, product = 1;
    int steps = (int)nearest;
    for (int k = steps > 0 ? 1 : steps; k < (steps > 0 ? steps : 1); k++) product *= t + k;
    real inverse = fma(t, rgamma_slope(t), 1.0);
    return steps > 0 ? pair(product, inverse) : pair(1.0, inverse * product);
}

// The same for any x. Neither overflows before their quotient does.
Pair gamma_quotient(real x) {
    if (fabs(x) < 24) return near_gamma(x);
    real size = fmin(fabs(x), SINGLE ? 45.0 : 200.0), root = pow(size, size / 2 - 0.25);
    real rest = root * exp(-size) * (ROOT_TWO_PI * exp(stirling_error(size)));
    return x > 0 ? pair(rest, 1 / root) : pair(PI / root, size * sinpi(x) * rest);
}

real quotient(Pair parts) { return parts.first / parts.second; }

real gamma(real x) {
    if (x < 0 && is_whole(x)) return NAN;
    return x == 0 ? 1 / x : quotient(gamma_quotient(x));
}

real rgamma(real x) {
    if (is_pole(x)) return x == 0 ? x : 0.0;
    Pair parts = gamma_quotient(x);
    return parts.second / parts.first;
}

// For x >= -1/2. Callers that need no reflection use it, since drivers inline every call.
real right_gammaln(real x) {
    real nearest = rint(x), t = x - nearest;
    // Under 10, the recurrence leads to gamma(2 + t), by this factor or its inverse.
    real product = nearest == 0 ? fabs(t) * (1 + t) : nearest == 1 ? x : 1.0;
    for (int k = 2; k < 10; k++) product *= k < nearest ? t + k : 1.0;
    real logarithm = log(x < 10 ? product : x);
    if (x < 10) return fma(t, loggamma_slope(t), nearest < 2 ? -logarithm : logarithm);
    return fma(x - 0.5, logarithm - 1, LOG_TWO_PI / 2 - 0.5 + stirling_error(x));
}

real gammaln(real x) {
    real value = right_gammaln(x < -0.5 ? -x : x);
    if (isinf(x)) return x;
    if (x < -0.5) return is_whole(x) ? INFINITY : log(PI / fabs(x * sinpi(x))) - value;
    return value;
}

real loggamma(real x) { return x < 0 ? NAN : right_gammaln(x); }

real digamma(real x) {
    if (is_pole(x)) return x == 0 ? -1 / x : NAN;
    real sum = 0;
    if (x < 0) sum = -PI * cospi(x) / sinpi(x), x = 1 - x;
    if (!(x < 10)) return sum + (log(x) - (0.5 / x + stirling_decline(x)));
    if (x < 1) sum -= 1 / x, x += 1;
    // The reciprocals of the recurrence are summed as one fraction.
    real above = 0, below = 1;
    for (int k = 0; k < 8 && x > 2; k++) x -= 1, above = above * x + below, below *= x;
    real from_root = x - 1.4616241455078125 - 7.99946054984126266e-6;
    return sum + (above / below + from_root * digamma_slope(x) / x);
}

// excess - count log(ratio), where ratio = 1 + excess / count. Near 1 the two terms cancel.
real deviance(real count, real excess, real ratio) {
    real v = excess / 2 / (count + excess / 2);
    if (fabs(v) > 0.333) return excess - count * log(ratio);
    return excess * v * (1 - (1 - v) * v * atanh_rest(v * v));
}

// log(gamma(x + m) / gamma(x)) for positive arguments, accurate also where m is tiny beside x.
real log_rising(real x, real m) {
    if (fmin(x, x + m) < 10 && !(fabs(m) < x / 2)) return right_gammaln(x + m) - right_gammaln(x);
    real growth = 0;
    for (int k = 0; k < 10 && fmin(x, x + m) < 10; k++) growth += m / x * (1 + growth), x += 1;
    real errors = fabs(m) < (SINGLE ? 0.1 : 1e-4) ? -m * stirling_decline(x + m / 2) : stirling_error(x + m) - stirling_error(x);
    return m * log(x + m) - deviance(x, m, (x + m) / x) - log1p(m / x) / 2 + errors - log1p(growth);
}

// log(gamma(1 + x)) for x >= 0, accurate also where x is tiny.
real log_factorial(real x) { return x < 0.5 ? x * loggamma_slope(x) - log1p(x) : right_gammaln(1 + x); }

// sin(pi (x + m)), also where the sum rounds to a whole number.
real sinpi_of_sum(real x, real m) {
    real sum = x + m, lost = fabs(x) < fabs(m) ? x - (sum - m) : m - (sum - x);
    return sinpi(sum) * cospi(lost) + cospi(sum) * sinpi(lost);
}

// The logarithm of |gamma(x + m) / gamma(x)|, and the sign. Of two poles, it takes the limit.
Pair log_pochhammer(real x, real m) {
    // For x <= 0, gamma(x) gamma(1 - x) = pi / sin(pi x).
    real y = x + m, above = x > 0 ? PI : sinpi(x), below = y > 0 ? PI : sinpi_of_sum(x, m);
    if (above == 0 && below == 0) above = alternation(m), below = 1;
    real sines = log(fabs(above)) - log(fabs(below)), sign = below != 0 && (above < 0) != (below < 0) ? -1.0 : 1.0;
    if ((x > 0) == (y > 0)) return pair(sines + log_rising(x > 0 ? x : 1 - y, m), sign);
    real both = right_gammaln(x > 0 ? x : y) + right_gammaln(1 - (x > 0 ? y : x));
    return pair(sines + (x > 0 ? -both : both), sign);
}

real poch(real x, real m) {
    if (is_whole(m) && fabs(m) <= 32) {
        real product = 1;
        for (int k = 0; k < fabs(m) && product != 0; k++) product = m > 0 ? product * (x + k) : product / (x - (k + 1));
        return m < 0 && isinf(product) ? INFINITY : product;
    }
    if (x == INFINITY && isfinite(m)) return m > 0 ? x : 0.0;
    Pair parts = log_pochhammer(x, m);
    return parts.second * exp(parts.first);
}

// log(beta(a, b)) for positive arguments.
real log_beta(real a, real b) {
    real small = fmin(a, b), large = fmax(a, b);
    if (small < 10) return right_gammaln(small) - log_rising(large, small);
    real errors = stirling_error(a) + stirling_error(b) - stirling_error(a + b);
    return (LOG_TWO_PI - log(small)) / 2 + errors - (large - 0.5) * log1p(small / large) - small * log1p(large / small);
}

// The logarithm of the magnitude, and the sign.
Pair signed_log_beta(real a, real b) {
    real parity = 1;
    if (is_pole(a) || is_pole(b)) {
        // A pole of the denominator may cancel it.
        real other = is_pole(a) ? b : a;
        if (!(other > 0 && is_whole(other) && a + b < 1 && isfinite(a + b))) {
            return pair(INFINITY, is_pole(a) && is_pole(b) && isfinite(a + b) ? alternation(b) : 1.0);
        }
        a = 1 - a - b, b = other, parity = alternation(other);
    }
    if (isnan(a + b)) return pair(NAN, 1.0);
    real small = fabs(a) < fabs(b) ? a : b, large = fabs(a) < fabs(b) ? b : a;
    if (isinf(large)) return pair(isinf(small) ? NAN : -small * large, gamma_sign(small));
    if (a > 0 && b > 0) return pair(log_beta(a, b), parity);
    Pair rising = log_pochhammer(large, small);
    return pair(gammaln(small) - rising.first, gamma_sign(small) * rising.second);
}

real betaln(real a, real b) { return signed_log_beta(a, b).first; }

real beta(real a, real b) {
    real small = fmin(a, b), large = fmax(a, b);
    if (a + b < 24 && small > SMALLEST) {
        return quotient(near_gamma(large)) / quotient(near_gamma(a + b)) * quotient(near_gamma(small));
    }
    Pair parts = signed_log_beta(a, b);
    return parts.second * exp(parts.first);
}

real binom(real n, real k) {
    if (isnan(n + k) || (n < 0 && is_whole(n))) return NAN;
    if (is_whole(k) && isfinite(k)) {
        real count = is_whole(n) && k > n / 2 ? n - k : k, product = 1;
        if (count < 0) return 0;
        // Each partial product is itself a binomial coefficient, so whole ones are exact.
        for (int i = 1; i <= count && count <= 32; i++) {
            real factor = n - (i - 1), grown = product * factor;
            product = isinf(grown) ? product / i * factor : grown / i;
        }
        if (count <= 32) return product;
    }
    if (isinf(k)) return k < 0 ? 0.0 : NAN;
    // A gamma function of a negative number is reflected, so that its phase stays exact.
    bool is_inside = k > -1 && n - k > -1;
    real sine = k < 0 ? -sinpi(k) : sinpi_of_sum(k, -n);
    if (!is_inside && sine == 0) return 0;
    Pair parts = signed_log_beta(is_inside ? n - k + 1 : n + 1, is_inside ? k + 1 : k < 0 ? -k : k - n);
    if (is_inside) return isinf(n) ? (k > 0 ? n : 0.0) : times_exp(parts.second / (n + 1), -parts.first);
    return times_exp(parts.second * sine / PI, parts.first);
}

// The sum over k of (q + k)^-s, by Euler and Maclaurin's formula, for q > 0. Below s = 1 it is continued.
real hurwitz(real s, real q) {
    real sum = 0, w = q, term = pow(w, -s);
    for (int k = 1; k < 64 && w < 0.6 * s + (SINGLE ? 3 : 9); k++) {
        sum += term;
        if (!(term > EPSILON * sum)) return sum;
        w = q + k, term = pow(w, -s);
    }
    real corrections = 0.5, factor = s / (2 * w);
    for (int k = 0; k < (SINGLE ? 6 : 12); k++) {
        corrections += bernoulli(k) * factor;
        factor *= (s + (2 * k + 1)) / w * ((s + (2 * k + 2)) / w) / ((2 * k + 3) * (2 * k + 4));
    }
    return sum + term * corrections + (term < SMALLEST ? pow(w, 1 - s) : term * w) / (s - 1);
}

real zeta(real s, real q) {
    if (s <= 1) return s == 1 ? INFINITY : NAN;
    if (is_pole(q)) return INFINITY;
    if (isnan(s + q) || (q < 0 && !is_whole(s))) return NAN;
    if (isinf(s)) return pow(fmax(q, 0.0), -s);
    // The terms left of zero are the difference of two more sums.
    real sum = 0;
    for (int part = 0; part < (q < 0 ? 3 : 1); part++) {
        real start = q > 0 ? q : part == 0 ? q - floor(q) : part == 1 ? ceil(q) - q : 1 - q;
        sum += hurwitz(s, start) * (part == 0 ? 1.0 : part == 1 ? alternation(s) : -alternation(s));
    }
    return sum;
}

real zetac(real x) {
    if (x == 0) return -1.5;
    if (x == -INFINITY) return NAN;
    real rest = hurwitz(x < -0.25 ? 1 - x : x, 2.0);
    if (!(x < -0.25)) return rest;
    // Riemann's functional equation.
    real factor = -sinpi(x / 2) * x / PI * (1 + rest);
    if (factor == 0) return -1;
    return (x > -24 ? factor * quotient(near_gamma(-x)) * pow(2 * PI, x) : times_exp(factor, right_gammaln(-x) + x * LOG_TWO_PI)) - 1;
}
