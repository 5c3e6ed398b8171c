// Ferrers' functions and spherical harmonics, with Condon and Shortley's phase.

// P of a degree under m + 1, from a hypergeometric series whose terms do not alternate.
real ferrers_series(real m, real degree, real x) {
    real sine = m == 0 ? 0.0 : sqrt((1 - x) * (1 + x)), term = 1;
    for (int k = 1; k <= m && term != 0; k++) term *= -(degree + k) * (degree - (k - 1)) * sine / (2 * k);
    real sum = term;
    for (int k = 0; k < MOST_STEPS && degree != m && fabs(term) > EPSILON / 4 * fabs(sum); k++) {
        term *= (m + degree + (k + 1)) * (m - degree + k) / ((m + (k + 1)) * (k + 1)) * ((1 - x) / 2);
        sum += term;
    }
    return sum;
}

// P of order 0 and a degree between -1 and 1, from its logarithmic series about x = -1 (DLMF 15.8.10).
real ferrers_near_pole(real degree, real x) {
    real w = (1 + x) / 2, term = 1, psi = -2 * EULER - digamma(-degree) - digamma(1 + degree) - log(w), sum = psi;
    for (int k = 0; k < 30; k++) {
        term *= (k - degree) * (k + 1 + degree) / ((k + 1) * (k + 1)) * w;
        psi += 2.0 / (k + 1) - 1 / (k - degree) - 1 / (k + 1 + degree);
        sum += term * psi;
    }
    return -sinpi(degree) / PI * sum;
}

// For m >= 0 and a degree from -1/2. The degree is raised first. Near x = -1, where a fractional
// degree has a singularity that grows with the order, the order is raised afterwards.
real ferrers(real m, real degree, real x) {
    bool is_near_pole = x < -0.5 && !is_whole(degree);
    real order = is_near_pole ? 0.0 : m, steps = fmax(floor(degree - order), 0.0), at = degree - steps;
    real lower = 0, value = 0;
    for (int k = steps > 0 || is_near_pole ? 1 : 0; k >= 0; k--) {
        // P(-1 - degree) is P(degree).
        real start = k == 0 ? at : at < 0 ? -at : at - 1;
        lower = value, value = is_near_pole ? ferrers_near_pole(start, x) : ferrers_series(order, start, x);
    }
    for (int k = 0; k < steps && isfinite(value); k++, at += 1) {
        real next = ((2 * at + 1) * x * value - (at + order) * lower) / (at - order + 1);
        lower = value, value = next;
    }
    real sine = sqrt((1 - x) * (1 + x));
    for (int k = 0; k < m - order && isfinite(value); k++) {
        real next = k == 0 ? degree * (x * value - lower) / sine : -2 * k * x / sine * value - (degree + k) * (degree - (k - 1)) * lower;
        lower = value, value = next;
    }
    return value;
}

real lpmv(real order, real degree, real x) {
    real m = fabs(order);
    if (degree < -0.5) degree = -1 - degree;
    if (!is_whole(m) || !(m <= MOST_STEPS && degree <= MOST_STEPS) || isnan(x)) return NAN;
    if (is_whole(degree) && m > degree) return order < 0 ? NAN : 0.0;
    if (fabs(x) > 1 && (m > 0 || !is_whole(degree))) return NAN;
    if (x == -1 && !is_whole(degree)) return m == 0 ? -INFINITY : INFINITY;
    real value = ferrers(m, degree, x);
    // Where the positive order overflows, a polynomial's negative one underflows.
    if (order < 0 && !isfinite(value)) return is_whole(degree) ? 0.0 : NAN;
    for (int k = 1; k <= -order; k++) value /= -(degree + k) * (degree - (k - 1));
    return value;
}

// The recurrences are those of the normalised functions. A power of two is kept aside, since the first
// values of a high order underflow.
Complex sph_harm_y(real n, real order, real polar, real azimuth) {
    real m = fabs(order), sine = fabs(sin(polar)), cosine = cos(polar), value = 0.5 / ROOT_PI, lower = 0;
    if (m > n) return complex_of(0.0, 0.0);
    if (!(n <= MOST_STEPS)) return complex_of(NAN, NAN);
    int exponent = 0;
    for (int k = 1; k <= m; k++) {
        value *= -sqrt(1 + 0.5 / k) * sine;
        if (fabs(value) < 1e-9) value *= 4294967296.0, exponent -= 32;
    }
    real weight = 0;
    for (int k = (int)m + 1; k <= n; k++) {
        real previous = weight;
        weight = sqrt((k - m) * (k + m) / (4.0 * k * k - 1));
        real next = (cosine * value - previous * lower) / weight;
        lower = value, value = next;
        if (fabs(value) > 1e9) value /= 4294967296.0, lower /= 4294967296.0, exponent += 32;
    }
    value = ldexp(order < 0 ? value * alternation(m) : value, exponent);
    return complex_of(value * cos(order * azimuth), value * sin(order * azimuth));
}
