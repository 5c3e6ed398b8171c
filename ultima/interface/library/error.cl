// The relatives of the error function. OpenCL has erf and erfc.

// The rounding error of the square would otherwise be multiplied by the square itself.
real exp_square(real x) {
    real square = x * x, whole = exp(square);
    return isinf(whole) ? whole : fma(whole, fma(x, x, -square), whole);
}

real erfcx(real x) {
    if (x < 8) return exp_square(x) * erfc(x);
    // Laplace's continued fraction.
    real fraction = x;
    for (int k = 12; k > 0; k--) fraction = x + 0.5 * k / fraction;
    return 1 / ROOT_PI / fraction;
}

// The x for which erf(x) = y and erfc(|x|) = rest.
real inverse_error(real y, real rest) {
    real t = -log(rest * (2 - rest));
    if (t < 7) return y * erfinv_ratio(t);
    real root = sqrt(t);
    return copysign(rest == 0 ? INFINITY : root * erfinv_tail(rsqrt(root)), y);
}

real erfinv(real y) { return inverse_error(y, 1 - fabs(y)); }

real erfcinv(real c) { return inverse_error(1 - c, c < 1 ? c : 2 - c); }

real ndtri(real p) { return 0 - erfcinv(2 * p) * (2 * ROOT_HALF); }

real ndtr(real x) {
    real z = -x * ROOT_HALF, result = erfc(z) / 2, square = z * z;
    // In the tail, the rounding error of z^2 is a relative error of the result.
    real error = fma(z, z, -square) - fma(x / 2, x, -square);
    return z > 1 && result > 0 ? fma(result, error, result) : result;
}

real log_ndtr(real x) {
    if (x < -12) return log(erfcx(-x * ROOT_HALF) / 2) - x / 2 * x;
    real tail = ndtr(-fabs(x));
    return x < 0 ? log(tail) : log1p(-tail);
}
