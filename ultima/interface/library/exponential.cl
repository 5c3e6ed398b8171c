// Exponential, sine and cosine integrals, and Lambert's W.

// From here on, the terms of Ei's asymptotic series fall below the precision before they grow.
#define ASYMPTOTIC_FROM (SINGLE ? 20 : 42)

real expn(real order, real x) {
    real n = trunc(order);
    if (!(n >= 0 && x >= 0) || isinf(n)) return NAN;
    if (x == 0) return n < 2 ? INFINITY : 1 / (n - 1);
    if (x > 2 * LOG_LARGEST) return 0;
    if (n == 0) return exp(-x) / x;
    if (x > 1 || n > 20) return exp(-x) / upper_fraction(1 - n, x);
    // The power series, in which a logarithm takes the place of term n - 1.
    real term = 1, sum = 0, psi = -EULER;
    for (int k = 0; k < 22; k++) {
        sum += k == n - 1 ? term * (psi - log(x)) : term / (n - 1 - k);
        term *= -x / (k + 1), psi += 1.0 / (k + 1);
    }
    return sum;
}

real exp1(real x) { return expn(1.0, x); }

// The sums of x^k / (k k!) over odd and over even k. With a `sign` of -1, both alternate.
Pair integral_series(real x, real sign) {
    real term = x, odd = x, even = 0;
    for (int k = 2; k < 200 && fabs(term) > EPSILON * fabs(odd); k += 2) {
        term *= sign * x / k, even += term / k;
        term *= x / (k + 1), odd += term / (k + 1);
    }
    return pair(odd, even);
}

// Ei(x) / e^x, for large x.
real scaled_expi(real x) {
    real sum = 1;
    for (int k = ASYMPTOTIC_FROM - 2; k > 0; k--) sum = 1 + sum * (k / x);
    return sum / x;
}

real expi(real x) {
    if (x < 0) return -exp1(-x);
    if (x > ASYMPTOTIC_FROM) return times_exp(scaled_expi(x), x);
    Pair sums = integral_series(x, 1.0);
    return EULER + log(x) + (sums.first + sums.second);
}

// E1(z) e^z: `upper_fraction` for a = 0 and a complex number.
Complex scaled_exp1(Complex z) {
    Complex start = shift(z, 1.0), inverse = reciprocal(shift(z, 3.0)), change = scale(inverse, -1.0), sum = change;
    for (int n = 2; n < MOST_TERMS && magnitude(change) > EPSILON * magnitude(start); n++) {
        Complex factor = scale(inverse, n * n);
        inverse = reciprocal(subtract(shift(start, 2 * n), factor));
        change = multiply(change, multiply(factor, inverse)), sum = add(sum, change);
    }
    return reciprocal(add(start, sum));
}

Pair sici(real x) {
    real size = fabs(x);
    if (isinf(x)) return pair(copysign(PI / 2, x), x > 0 ? 0.0 : NAN);
    if (size > 4) {
        Complex scaled = scaled_exp1(complex_of(0.0, size)), value = multiply(scaled, complex_of(cos(size), -sin(size)));
        return pair(copysign(PI / 2 + value.im, x), -value.re);
    }
    Pair sums = integral_series(x, -1.0);
    return pair(sums.first, EULER + log(size) + sums.second);
}

Pair shichi(real x) {
    real size = fabs(x);
    if (size > ASYMPTOTIC_FROM) {
        real value = times_exp(scaled_expi(size) / 2, size);
        return pair(copysign(value, x), value);
    }
    Pair sums = integral_series(x, 1.0);
    return pair(sums.first, EULER + log(size) + sums.second);
}

ComplexPair complex_pair(Complex first, Complex second) {
    ComplexPair both = {first, second};
    return both;
}

// Shi(z), and Chi(z) - i pi / 2, in the first quadrant.
ComplexPair quadrant_integrals(Complex z) {
    real size = hypot(z.re, z.im);
    if (!isfinite(z.re + z.im)) return complex_pair(complex_of(NAN, NAN), complex_of(NAN, NAN));
    // The series cancels by a factor of e^(size - re), and the fraction is slow where that is small.
    if (size - z.re < 3 && size < ASYMPTOTIC_FROM) {
        Complex term = z, odd = z, even = complex_of(EULER + log(size), -atan2(z.re, z.im));
        for (int k = 2; k < 200 && magnitude(term) > EPSILON * magnitude(odd); k += 2) {
            term = scale(multiply(term, z), 1.0 / k), even = add(even, scale(term, 1.0 / k));
            term = scale(multiply(term, z), 1.0 / (k + 1)), odd = add(odd, scale(term, 1.0 / (k + 1)));
        }
        return complex_pair(odd, even);
    }
    Complex minus = scale(z, -1.0), falling = times_complex_exp(scale(scaled_exp1(z), 0.5), minus);
    Complex rising = times_complex_exp(scale(scaled_exp1(minus), -0.5), z);
    if (z.re > 2 * LOG_LARGEST) return complex_pair(rising, rising);
    return complex_pair(add(add(rising, falling), complex_of(0.0, PI / 2)), subtract(rising, falling));
}

// From the first quadrant to that of `z`: the first is odd, and the second has a logarithm's cut.
ComplexPair unfolded(Complex odd, Complex even, Complex z) {
    if (z.re == 0 && z.im == 0) return complex_pair(z, complex_of(-INFINITY, NAN));
    if (z.re < 0) odd.re = -odd.re, even.im = PI - even.im;
    return complex_pair(mirrored(odd, z), mirrored(even, z));
}

ComplexPair complex_shichi(Complex z) {
    if (z.im == 0) {
        Pair on_axis = shichi(fabs(z.re));
        return unfolded(complex_of(on_axis.first, 0.0), complex_of(on_axis.second, 0.0), z);
    }
    ComplexPair both = quadrant_integrals(complex_of(fabs(z.re), fabs(z.im)));
    return unfolded(both.first, add(both.second, complex_of(0.0, PI / 2)), z);
}

ComplexPair complex_sici(Complex z) {
    if (z.im == 0 && isinf(z.re)) return unfolded(complex_of(PI / 2, 0.0), complex_of(0.0, 0.0), z);
    ComplexPair both = quadrant_integrals(complex_of(fabs(z.im), fabs(z.re)));
    return unfolded(complex_of(both.first.im, both.first.re), complex_of(both.second.re, -both.second.im), z);
}

// Halley's method, until a step is under `tolerance` times the result.
Complex lambertw(Complex z, real branch, real tolerance) {
    if (isnan(z.re) || isnan(z.im)) return z;
    if (z.re == 0 && z.im == 0) return branch == 0 ? z : complex_of(-INFINITY, 0.0);
    Complex logarithm = add(complex_log(z), complex_of(0.0, 2 * PI * branch));
    if (isinf(logarithm.re)) return logarithm;
    // z + 1 / e, and its scaled root, in which W is regular at the branch point.
    Complex gap = shift(shift(z, 0.367879390716552734375), 5.0454889587220523770e-8), w;
    Complex p = scale(complex_sqrt(scale(gap, 5.4365636569180904707)), branch == 0 ? 1.0 : -1.0);
    bool touches = branch == 0 || branch == (signbit(z.im) ? 1 : -1);
    if (touches && magnitude(p) < (SINGLE ? 0.1 : 0.005)) {
        w = shift(multiply(shift(scale(p, -43.0 / 540), 11.0 / 72), p), -1.0 / 3);
        return shift(multiply(shift(multiply(w, p), 1.0), p), -1.0);
    }
    if (branch == 0 && magnitude(z) < 0.01) {
        w = z;
    } else if (branch == 0 ? magnitude(z) < 20 : touches && magnitude(gap) < 0.3) {
        w = shift(scale(complex_log(shift(scale(p, 2.0 / 3), 1.0)), 1.5), -1.0);
    } else {
        Complex twice = complex_log(logarithm);
        w = add(subtract(logarithm, twice), divide(twice, logarithm));
    }
    for (int k = 0; k < 20 && fabs(w.im) < (SINGLE ? 1e3 : 1e6); k++) {
        Complex root = times_complex_exp(complex_of(1.0, 0.0), scale(w, -0.5)), image = multiply(multiply(z, root), root);
        Complex miss = subtract(w, image), slope = shift(image, 1.0);
        Complex change = divide(miss, add(slope, scale(divide(multiply(miss, image), slope), 0.5)));
        w = subtract(w, change);
        if (!(magnitude(change) > fmax(tolerance, 8 * EPSILON) * magnitude(w))) break;
    }
    if (touches && z.im == 0 && gap.re > 0 && (branch == 0 || z.re < 0)) w.im = 0;
    return w;
}
