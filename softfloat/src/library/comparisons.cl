// Tests and comparisons, and the functions that only choose.

INLINE Int f64_isnan(Real x) { return SIZE(x) > INFINITE; }

INLINE Int f64_isinf(Real x) { return SIZE(x) == INFINITE; }

INLINE Int f64_isfinite(Real x) { return SIZE(x) < INFINITE; }

INLINE Int f64_isnormal(Real x) { return SIZE(x) - HIDDEN < INFINITE - HIDDEN; }

INLINE Int f64_signbit(Real x) { return SIGNED(x) < 0; }

INLINE Int f64_isunordered(Real a, Real b) { return isnan(a) | isnan(b); }

INLINE Int f64_isordered(Real a, Real b) { return !isunordered(a, b); }

// In the order of the numbers, and the same for both zeros.
INLINE Long f64_rank(Real x) { return SIGNED(signbit(x) ? SIGN - BITS(x) : BITS(x)); }

INLINE Int f64_isequal(Real a, Real b) {
    return ((BITS(a) == BITS(b)) & !isnan(a)) | ((SIZE(a) | SIZE(b)) == 0);
}

INLINE Int f64_isnotequal(Real a, Real b) { return !(a == b); }

INLINE Int f64_isless(Real a, Real b) { return (f64_rank(a) < f64_rank(b)) & isordered(a, b); }

INLINE Int f64_islessequal(Real a, Real b) {
    return (f64_rank(a) <= f64_rank(b)) & isordered(a, b);
}

INLINE Int f64_isgreater(Real a, Real b) { return b < a; }

INLINE Int f64_isgreaterequal(Real a, Real b) { return b <= a; }

INLINE Int f64_islessgreater(Real a, Real b) { return (a != b) & isordered(a, b); }

INLINE Real f64_fmin(Real a, Real b) { return (b < a) | isnan(a) ? b : a; }

INLINE Real f64_fmax(Real a, Real b) { return (a < b) | isnan(a) ? b : a; }

INLINE Real f64_min(Real a, Real b) { return fmin(a, b); }

INLINE Real f64_max(Real a, Real b) { return fmax(a, b); }

INLINE Real f64_clamp(Real x, Real least, Real most) { return fmin(fmax(x, least), most); }

INLINE Real f64_minmag(Real a, Real b) {
    return fabs(a) < fabs(b) ? a : fabs(b) < fabs(a) ? b : fmin(a, b);
}

INLINE Real f64_maxmag(Real a, Real b) {
    return fabs(a) > fabs(b) ? a : fabs(b) > fabs(a) ? b : fmax(a, b);
}

INLINE Real f64_fdim(Real a, Real b) { return a <= b ? 0 : a - b; }

INLINE Real f64_step(Real edge, Real x) { return x < edge ? 0.0 : 1.0; }

INLINE Real f64_sign(Real x) { return isnan(x) ? 0 : x == 0 ? x : copysign(1.0, x); }
