// Distribution functions and their inverses, with SciPy's values at the edges of their domains.

Tails incomplete_gamma(real a, real x) {
    if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || isinf(a)))) return certain(NAN);
    if (x == 0 || isinf(a)) return certain(0.0);
    if (a == 0 || isinf(x)) return certain(1.0);
    return gamma_tails(a, x);
}

Tails incomplete_beta(real a, real b, real x, real y) {
    if (!(a >= 0 && b >= 0 && x >= 0 && y >= 0) || (a == b && (a == 0 || isinf(a)))) return certain(NAN);
    if (x == 0 || y == 0) return certain(x == 0 ? 0.0 : 1.0);
    if (a == 0 || isinf(b)) return certain(1.0);
    if (b == 0 || isinf(a)) return certain(0.0);
    return beta_tails(a, b, x, y);
}

real gammainc(real a, real x) { return incomplete_gamma(a, x).lower; }

real gammaincc(real a, real x) { return incomplete_gamma(a, x).upper; }

real gammaincinv(real a, real p) { return gamma_quantile(a, p, 1 - p); }

real gammainccinv(real a, real q) { return gamma_quantile(a, 1 - q, q); }

real betainc(real a, real b, real x) { return incomplete_beta(a, b, x, 1 - x).lower; }

real betaincinv(real a, real b, real p) { return share_of(beta_odds(a, b, p, 1 - p)); }

real chdtr(real freedom, real x) { return gammainc(freedom / 2, x / 2); }

real chdtrc(real freedom, real x) { return gammaincc(freedom / 2, x / 2); }

real chdtri(real freedom, real q) { return 2 * gammainccinv(freedom / 2, q); }

real gdtr(real rate, real shape, real x) { return x < 0 ? NAN : gammainc(shape, rate * x); }

real gdtrc(real rate, real shape, real x) { return x < 0 ? NAN : gammaincc(shape, rate * x); }

Tails poisson(real k, real mean) {
    if (k < 0) return certain(NAN);
    return mean == 0 ? certain(1.0) : swapped(incomplete_gamma(floor(k) + 1, mean));
}

real pdtr(real k, real mean) { return poisson(k, mean).lower; }

real pdtrc(real k, real mean) { return poisson(k, mean).upper; }

real pdtri(real k, real p) { return trunc(k) < 0 || p >= 1 || isinf(k) ? NAN : gammainccinv(trunc(k) + 1, p); }

Tails fisher(real first, real second, real x) {
    if (!(first > 0 && second > 0 && x >= 0) || isinf(first) || isinf(second)) return certain(NAN);
    real odds = x * (first / second);
    return incomplete_beta(first / 2, second / 2, share_of(odds), 1 / (1 + odds));
}

real fdtr(real first, real second, real x) { return fisher(first, second, x).lower; }

real fdtrc(real first, real second, real x) { return fisher(first, second, x).upper; }

real fdtri(real first, real second, real p) {
    return isinf(first) || isinf(second) ? NAN : beta_odds(first / 2, second / 2, p, 1 - p) * (second / first);
}

Tails binomial(real k, real n, real p) {
    k = floor(k), n = trunc(n);
    if (!(p >= 0 && p <= 1 && k <= n) || isinf(n)) return certain(NAN);
    if (k < 0) return tails_of(NAN, 1.0, 0.0);
    return k == n ? certain(1.0) : swapped(incomplete_beta(k + 1, n - k, p, 1 - p));
}

real bdtr(real k, real n, real p) { return binomial(k, n, p).lower; }

real bdtrc(real k, real n, real p) { return binomial(k, n, p).upper; }

real bdtri(real k, real n, real p) { return isinf(n) ? NAN : share_of(beta_odds(floor(k) + 1, trunc(n) - floor(k), 1 - p, p)); }

Tails negative_binomial(real k, real n, real p) {
    if (trunc(k) < 0 || trunc(n) <= 0 || isinf(k + n)) return certain(NAN);
    return incomplete_beta(trunc(n), trunc(k) + 1, p, 1 - p);
}

real nbdtr(real k, real n, real p) { return negative_binomial(k, n, p).lower; }

real nbdtrc(real k, real n, real p) { return negative_binomial(k, n, p).upper; }

real nbdtri(real k, real n, real p) { return isinf(k + n) ? NAN : betaincinv(trunc(n), trunc(k) + 1, p); }
