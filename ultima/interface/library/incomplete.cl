// The incomplete gamma and beta functions, and their inverses. The first is the limit of the second
// for infinite b, so they share their methods. `excess` is (a + b) x - a, or x - a in that limit.

// Both tails, and the derivative of the lower by the logarithm of x, or of x / (1 - x).
struct Tails { real lower, upper, density; };

Tails tails_of(real lower, real upper, real density) {
    Tails tails = {lower, upper, density};
    return tails;
}

Tails certain(real lower) { return tails_of(lower, 1 - lower, 0.0); }

Tails swapped(Tails tails) { return tails_of(tails.upper, tails.lower, tails.density); }

real spread(real a, real b) { return rsqrt(1 / a + 1 / b); }

// The density at the mean, for a and b from 10.
real peak_density(real a, real b) {
    return spread(a, b) / ROOT_TWO_PI * exp(stirling_error(a + b) - stirling_error(a) - stirling_error(b));
}

// Near the mean of a narrow bell, a continued fraction takes ever more terms.
bool is_near_peak(real a, real b, real excess) { return spread(a, b) > 20 && fabs(excess) < 4 * spread(a, b); }

// The lower tail there, by quadrature over the stretch in which the density matters.
real bell_tail(real a, real b, real excess) {
    real width = spread(a, b), z = excess / width, stretch = z + sqrt(z * z + 110), sum = 0;
    for (int k = 0; k < 28; k++) {
        real at = excess - width * stretch * gauss_node(k), left = 1 + at / a, right = 1 - at / b;
        sum += gauss_weight(k) * exp(-deviance(a, at, left) - deviance(b, -at, right)) / (left * right);
    }
    return sum * stretch / width * peak_density(a, b);
}

// The density over the lower tail, left of the mean: the even part of DLMF 8.17.22, summed by Steed's
// method. In terms of the excess, nothing in it cancels. `bx` is b x, or the gamma function's x.
real lower_fraction(real a, real bx, real x, real excess) {
    real sum = a / (a + 1) * (1 - excess), change = 0, inverse = 0;
    for (int n = 1; n < MOST_TERMS; n++) {
        real over = 1 / (a + (2 * n - 1)), share = (a + (n - 1)) * over, gain = n * ((bx - n * x) * over);
        real above = share * gain * (bx + (a + (n - 1)) * x);
        real below = n + gain + (a + n) / (a + (2 * n + 1)) * (1 - excess + n * (2 - x));
        real factor = n == 1 ? above : -above * inverse * change;
        inverse = 1 / (below + above * inverse), change = factor * inverse, sum += change;
        if (!(fabs(change) > EPSILON * sum)) break;
    }
    return sum;
}

// x^a e^-x over the upper incomplete gamma function: Legendre's continued fraction.
real upper_fraction(real a, real x) {
    real start = x - a + 1, inverse = 1 / (start + 2), change = (a - 1) * inverse, sum = change;
    for (int n = 2; n < MOST_TERMS && fabs(change) > EPSILON / 4 * start; n++) {
        real factor = n * ((a - n) * inverse);
        inverse = 1 / (start + 2 * n + factor), change *= -factor * inverse, sum += change;
    }
    return start + sum;
}

// For a < 1 the lower tail may be close to 1, so the power series gives its logarithm.
// The series starts with base^a e^constant_part.
Tails power_series(real a, real bx, real x, real base, real log_base, real constant_part, real density) {
    real term = 1, sum = 0;
    for (int n = 1; n < MOST_TERMS && fabs(term) > EPSILON * fabs(sum); n++) term *= x - bx / n, sum += term / (a + n);
    real rest = constant_part - log_factorial(a) + log1p(a * sum), upper = -expm1(a * log_base + rest);
    return tails_of(upper < 0.5 ? 1 - upper : pow(base, a) * exp(rest), upper, density);
}

// For finite, positive arguments.
Tails gamma_tails(real a, real x) {
    real excess = x - a, density;
    if (a < 10) density = x > 3 * LOG_LARGEST ? 0.0 : times_exp(pow(x, a) * rgamma(a), -x);
    else density = peak_density(a, INFINITY) * exp(-deviance(a, excess, x / a));
    if (a < 1 && x < 1) return power_series(a, x, 0.0, x, log(x), 0.0, density);
    bool is_lower = a >= 1 && excess < 0;
    real tail = 0;
    if (is_near_peak(a, INFINITY, excess)) tail = bell_tail(is_lower ? a : INFINITY, is_lower ? INFINITY : a, -fabs(excess));
    else if (density > 0) tail = density / (is_lower ? lower_fraction(a, x, 0.0, excess) : upper_fraction(a, x));
    return is_lower ? tails_of(tail, 1 - tail, density) : tails_of(1 - tail, tail, density);
}

// For finite, positive arguments, with y = 1 - x. The smaller of those is taken as exact.
Tails beta_tails(real a, real b, real x, real y) {
    real total = a + b, lost = fmin(a, b) - (total - fmax(a, b));
    real excess = x < y ? fma(total, x, -a) + lost * x : -fma(total, y, -b) - lost * y;
    bool is_swapped = excess > y - x;
    if (is_swapped) {
        real first = a, part = x;
        a = b, b = first, x = y, y = part, excess = -excess;
    }
    real log_x = x < y ? log(x) : log1p(-y), log_y = x < y ? log1p(-x) : log(y), density;
    if (fmin(a, b) < 10) {
        // A power is more accurate than its logarithm, while it is in range.
        real power = x < y ? pow(x, a) : 0.0, rest = b * log_y - log_beta(a, b);
        density = power > SMALLEST ? times_exp(power, rest) : exp(a * log_x + rest);
    } else {
        density = peak_density(a, b) * exp(-deviance(a, excess, x * total / a) - deviance(b, -excess, y * total / b));
    }
    Tails tails = certain(0.0);
    if (a < 1) {
        tails = power_series(a, b * x, x, x, log_x, log_rising(b, a), density);
    } else if (density > 0) {
        real tail = is_near_peak(a, b, excess) ? bell_tail(a, b, excess) : density / lower_fraction(a, b * x, x, excess);
        tails = tails_of(tail, 1 - tail, density);
    }
    return is_swapped ? swapped(tails) : tails;
}

// The search for a positive root, which lies between `low` and `high`.
struct Search { real root, low, high; bool is_done; };

Search search_from(real guess) {
    Search search = {guess, SMALLEST, LARGEST, !(guess > SMALLEST && guess < LARGEST)};
    return search;
}

// Newton's method on the logarithms of the root and of the smaller tail, where the graph is concave.
// A step out of the bracket is replaced by bisection.
Search refine(Search search, Tails tails, real p, real q) {
    real tail = p < q ? tails.lower : tails.upper, x = search.root;
    real miss = log(tail / fmin(p, q)) * (p < q ? -1 : 1), move = miss * (tail / tails.density);
    if (miss > 0) search.low = x;
    else search.high = x;
    real next = fabs(move) < 0.5 ? fma(x, expm1(move), x) : x * exp(move);
    bool is_inside = next >= search.low && next <= search.high;
    search.root = is_inside ? next : sqrt(search.low) * sqrt(search.high);
    search.is_done = miss == 0 || fabs(search.root - x) <= 2 * EPSILON * x;
    if (is_inside && fmax(fabs(miss), fabs(move)) < (SINGLE ? 1e-4 : 1e-9)) search.is_done = true;
    if (miss == 0) search.root = x;
    return search;
}

real normal_quantile(real p, real q) { return copysign(ndtri(fmin(p, q)), p - q); }

real log_share(real p, real q) { return p < q ? log(p) : log1p(-q); }

// The x whose tails are p and q.
real gamma_quantile(real a, real p, real q) {
    if (!(a >= 0 && p >= 0 && q >= 0)) return NAN;
    if (p == 0 || q == 0) return p == 0 ? 0.0 : INFINITY;
    if (a == 0 || isinf(a)) return NAN;
    // Wilson and Hilferty's cube, or the bound from the first term of the series.
    real root = 1 - 1 / (9 * a) + normal_quantile(p, q) / (3 * sqrt(a));
    real bound = a > 1e6 ? 0.0 : exp((log_share(p, q) + log_factorial(a)) / a);
    Search search = search_from(fmax(a * root * root * root, bound));
    for (int k = 0; k < 100 && !search.is_done; k++) search = refine(search, gamma_tails(a, search.root), p, q);
    return search.root;
}

// x / (1 - x) for the x whose tails are p and q: it holds both x and 1 - x accurately.
real beta_odds(real a, real b, real p, real q) {
    if (!(a > 0 && b > 0 && p >= 0 && q >= 0)) return NAN;
    if (p == 0 || q == 0) return p == 0 ? 0.0 : INFINITY;
    if (isinf(a) || isinf(b)) return NAN;
    // A normal guess, between the bounds from the first terms of both tails' series.
    real whole = log_beta(a, b), guess = log(a) - log(b) + normal_quantile(p, q) / spread(a, b);
    real least = (log_share(p, q) + log(a) + whole) / a, most = -(log_share(q, p) + log(b) + whole) / b;
    real odds = exp(fmin(fmax(guess, least), most));
    Search search = search_from(fmin(fmax(odds, 2 * SMALLEST), LARGEST / 2));
    for (int k = 0; k < 100 && !search.is_done; k++) {
        search = refine(search, beta_tails(a, b, search.root / (1 + search.root), 1 / (1 + search.root)), p, q);
    }
    if (search.high < 4 * SMALLEST) return fmin(odds, SMALLEST);
    return search.low > LARGEST / 4 ? INFINITY : search.root;
}

real share_of(real odds) { return isinf(odds) ? 1.0 : odds / (1 + odds); }
