// Bessel functions of whole order: polynomials for orders 0 and 1, and recurrences from those.

// J and Y from Hankel's P and Q, for order 0. Order 1 is a quarter turn behind.
Pair oscillation(real x, real p, real q) {
    if (isinf(x)) return pair(0.0, 0.0);
    real sine = sin(x), cosine = cos(x), plus = sine + cosine, minus = sine - cosine, size = rsqrt(x) / ROOT_PI;
    return pair((p * plus - q * minus) * size, (p * minus + q * plus) * size);
}

// J0 and Y0.
Pair cylinder0(real x) {
    real t = x * x;
    if (x > 5) return oscillation(x, hankel0_p(1 / t), hankel0_q(1 / t) / x);
    real j = t < EPSILON ? 1.0 : j0_near(t);
    return pair(j, y0_near(t) + 2 / PI * log(x) * j);
}

// J1 and Y1.
Pair cylinder1(real x) {
    real t = x * x;
    if (x > 5) {
        Pair turned = oscillation(x, hankel1_p(1 / t), hankel1_q(1 / t) / x);
        return pair(turned.second, -turned.first);
    }
    real j = x * j1_near(t);
    return pair(j, x == 0 ? -INFINITY : x * y1_near(t) + 2 / PI * log(x) * j - 2 / PI / x);
}

real j0(real x) { return cylinder0(fabs(x)).first; }

real j1(real x) { return cylinder1(fabs(x)).first * copysign(1.0, x); }

real y0(real x) { return cylinder0(x).second; }

real y1(real x) { return cylinder1(x).second; }

// The values `count` and `count + 1` orders above the first two, which are of `order` and the next.
// It is stable for Y, and for J while the order is below x.
Pair raise_order(real order, real count, real x, real lower, real higher) {
    for (int k = 1; k <= count && !isnan(lower); k++) {
        if (isinf(higher)) return pair(higher * (x < 0 ? alternation(count - k) : 1.0), higher);
        if (k > MOST_STEPS) return pair(NAN, NAN);
        real next = 2 * (order + k) * (higher / x) - lower;
        lower = higher, higher = next;
    }
    return pair(lower, higher);
}

real yn(real order, real x) {
    if (isnan(order)) return order;
    real n = trunc(order), y = x == INFINITY ? 0.0 : raise_order(0.0, fabs(n), fabs(x), y0(x), y1(x)).first;
    return n < 0 ? y * alternation(n) : y;
}

// Miller's method: recur downward from any start, and normalise by J0 + 2 J2 + 2 J4 + ... = 1.
real miller(int order, real x) {
    int pairs = (int)((order + (SINGLE ? 7 * cbrt((real)order) + 4 : 13 * cbrt((real)order) + 6)) / 2) + 1;
    real even = 1, odd = 0, wanted = 0, sum = 0;
    for (int k = pairs; k > 0; k--) {
        odd = 4.0 * k * even / x - odd;
        if (order == 2 * k || order == 2 * k - 1) wanted = order % 2 == 0 ? even : odd;
        sum += 2 * even;
        even = (4.0 * k - 2) * odd / x - even;
        if (fabs(even) + fabs(odd) > 1048576) {
            real shrink = ldexp(1.0, -ilogb(fabs(even) + fabs(odd)));
            even *= shrink, odd *= shrink, wanted *= shrink, sum *= shrink;
        }
    }
    return wanted / (sum + even);
}

real jn(int order, real x) {
    real size = fabs(x), j = 1;
    if (order < 0) return NAN;
    if (isinf(x) || (order > 2000 && size < order / 2)) return 0;
    if (order < 2 || !(size < order)) return raise_order(0.0, order, x, j0(x), j1(x)).first;
    if (size > 1e-9) return order > MOST_STEPS ? NAN : miller(order, size) * (x < 0 ? alternation(order) : 1.0);
    for (int k = 1; k <= order && j != 0; k++) j *= x / (2 * k);
    return j;
}

// The spherical functions of the second kind, of order n and n + 1.
Pair spherical_pair(real n, real x) {
    if (isnan(x) || n < 0) return pair(NAN, NAN);
    if (isinf(x)) return pair(0.0, 0.0);
    if (x == 0) return pair(-INFINITY, -INFINITY);
    real first = -cos(x) / x;
    return raise_order(0.5, n, x, first, (first - sin(x)) / x);
}

real spherical_yn(real n, real x) { return spherical_pair(n, x).first; }

real spherical_yn_derivative(real n, real x) {
    Pair y = spherical_pair(n, x);
    if (x == 0 && n > 0) return NAN;
    return isinf(y.first) ? -y.first * copysign(1.0, x) : (n == 0 ? 0.0 : n / x * y.first) - y.second;
}

// I of order 0 or 1, over e^|x| if `is_scaled`.
real modified_first(int order, bool is_scaled, real x) {
    real size = fabs(x);
    if (size < 12) {
        real t = x * x / 16, value = order == 0 ? i0_near(t) : x * i1_near(t);
        return is_scaled ? value * exp(-size) : value;
    }
    real scaled = (order == 0 ? i0_far(1 / size) : copysign(i1_far(1 / size), x)) * rsqrt(size);
    return is_scaled ? scaled : times_exp(scaled, size);
}

real i0(real x) { return modified_first(0, false, x); }

real i1(real x) { return modified_first(1, false, x); }

real i0e(real x) { return modified_first(0, true, x); }

real i1e(real x) { return modified_first(1, true, x); }

// K of order 0 or 1, times e^x if `is_scaled`.
real modified_second(int order, bool is_scaled, real x) {
    if (x > 2) {
        real scaled = (order == 0 ? k0_far(1 / x) : k1_far(1 / x)) * rsqrt(x);
        return is_scaled ? scaled : scaled * exp(-x);
    }
    real t = x * x, logarithm = x < EPSILON ? log(x) - LOG_TWO : log(x / 2);
    real value = order == 0 ? k0_near(t) - logarithm * i0_near(t / 16) : k1_near(t) / x + logarithm * x * i1_near(t / 16);
    return x == 0 ? INFINITY : is_scaled ? value * exp(x) : value;
}

real k0(real x) { return modified_second(0, false, x); }

real k1(real x) { return modified_second(1, false, x); }

real k0e(real x) { return modified_second(0, true, x); }

real k1e(real x) { return modified_second(1, true, x); }

// The logarithm of a term of Wright's series. It is concave in k.
real wright_term(real a, real b, real logarithm, real k) { return k * logarithm - right_gammaln(k + 1) - right_gammaln(a * k + b); }

// Every term of the series is positive, so it is summed outward from the largest.
real wright_bessel(real a, real b, real x) {
    if (!(a >= 0 && b >= 0 && x >= 0)) return NAN;
    if (isinf(x)) return isinf(a) || isinf(b) ? NAN : x;
    if (isinf(a) || isinf(b)) return NAN;
    if (x == 0 || (a == 0 && b == 0)) return rgamma(b);
    // Doubles, and then halves, an interval around the peak.
    real logarithm = log(x), low = -1, high = INFINITY, top = 0;
    for (int k = 0; k < 120 && high - low > 1; k++) {
        real middle = isinf(high) ? 2 * low + 2 : floor((low + high) / 2);
        top = wright_term(a, b, logarithm, middle);
        if (top > LOG_LARGEST + 1) return INFINITY;
        if (wright_term(a, b, logarithm, middle + 1) > top) low = middle;
        else high = middle;
    }
    top = wright_term(a, b, logarithm, isinf(high) ? low : high);
    if (!(top > -2 * LOG_LARGEST)) return 0;
    real sum = 1;
    for (int direction = -1; direction < 2; direction += 2) {
        real term = 1;
        for (int k = 1; term > EPSILON * sum && high + direction * k >= 0; k++) {
            if (k > 64 * MOST_TERMS) return NAN;
            term = exp(wright_term(a, b, logarithm, high + direction * k) - top);
            sum += term;
        }
    }
    return times_exp(sum, top);
}
