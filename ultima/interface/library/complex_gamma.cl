// The gamma function of a complex number. Each works in the upper half plane, right of zero, far
// enough out for Stirling's series, and gets there by symmetry, reflection and recurrence.

// The sum over k >= 1 of B(2k) t^(k - 1) / 2k, with each term also over 2k - 1 for the logarithm.
Complex stirling_series(Complex t, bool is_logarithm) {
    Complex sum = complex_of(0.0, 0.0);
    for (int k = SINGLE ? 3 : 8; k >= 0; k--) {
        sum = shift(multiply(sum, t), bernoulli(k) / ((2 * k + 2) * (is_logarithm ? 2 * k + 1 : 1)));
    }
    return sum;
}

// 1 - e^(2 pi i z), accurate near its zeros.
Complex reflection_gap(Complex z) {
    real sine = sinpi(z.re), cosine = cospi(z.re), decay = exp(-2 * PI * z.im);
    return complex_of(2 * decay * sine * sine - expm1(-2 * PI * z.im), -2 * decay * sine * cosine);
}

bool is_reflected(Complex z) { return z.re < 0 && z.im < 10; }

Complex upper_loggamma(Complex z) {
    real nearest = rint(z.re);
    Complex t = shift(z, -nearest), sum = complex_of(0.0, 0.0);
    if ((nearest == 1 || nearest == 2) && magnitude(t) < 0.25) {
        for (int k = 17; k >= 0; k--) sum = multiply(shift(sum, loggamma_taylor(k)), t);
        if (nearest == 2) return sum;
        return subtract(sum, complex_of(log1p(t.re * (2 + t.re) + t.im * t.im) / 2, atan2(z.im, z.re)));
    }
    Complex product = complex_of(1.0, 0.0);
    int turns = 0;
    for (int k = 0; k < 10 && z.re < 10 && z.im < 10; k++) {
        Complex next = multiply(product, z);
        if (next.im < 0 && product.im >= 0) turns++;
        product = next, z.re += 1;
    }
    Complex inverse = reciprocal(z), series = multiply(stirling_series(multiply(inverse, inverse), true), inverse);
    sum = subtract(multiply(shift(z, -0.5), shift(complex_log(z), -1.0)), complex_log(product));
    return add(add(sum, series), complex_of(LOG_TWO_PI / 2 - 0.5, -2 * PI * turns));
}

Complex complex_loggamma(Complex z) {
    if (!isfinite(z.re) || !isfinite(z.im) || (z.im == 0 && is_pole(z.re))) return complex_of(NAN, NAN);
    Complex w = complex_of(z.re, fabs(z.im)), value = upper_loggamma(complex_of(is_reflected(w) ? 1 - w.re : w.re, w.im));
    if (is_reflected(w)) {
        Complex rest = complex_of(LOG_TWO_PI - PI * w.im - value.re, PI * (w.re - 0.5) + value.im);
        value = subtract(rest, complex_log(reflection_gap(w)));
    }
    return mirrored(value, z);
}

// gamma(z) to the power 1 or -1.
Complex gamma_power(Complex z, real power) {
    if (z.im == 0 && isfinite(z.re) && !is_pole(z.re)) return complex_of(power > 0 ? gamma(z.re) : rgamma(z.re), 0.0);
    return times_complex_exp(complex_of(1.0, 0.0), scale(complex_loggamma(z), power));
}

Complex complex_gamma(Complex z) { return gamma_power(z, 1.0); }

Complex complex_rgamma(Complex z) { return z.im == 0 && is_pole(z.re) ? complex_of(0.0, 0.0) : gamma_power(z, -1.0); }

Complex complex_digamma(Complex z) {
    if (z.im == 0) return is_pole(z.re) || isnan(z.re) ? complex_of(NAN, NAN) : complex_of(digamma(z.re), 0.0);
    Complex w = complex_of(z.re, fabs(z.im)), sum = complex_of(0.0, 0.0);
    if (isinf(z.re) || isinf(z.im)) return complex_log(z);
    if (is_reflected(w)) {
        Complex inverse = reciprocal(reflection_gap(w));
        sum = complex_of(-2 * PI * inverse.im, PI * (2 * inverse.re - 1));
        w = complex_of(1 - w.re, -w.im);
    }
    for (int k = 0; k < 10 && w.re < 10 && w.im < 10; k++) sum = subtract(sum, reciprocal(w)), w.re += 1;
    Complex inverse = reciprocal(w), square = multiply(inverse, inverse);
    Complex rest = add(scale(inverse, 0.5), multiply(stirling_series(square, false), square));
    return mirrored(add(sum, subtract(complex_log(w), rest)), z);
}
