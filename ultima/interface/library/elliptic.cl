// Elliptic integrals and Jacobi's functions, of the parameter m = k^2.

// By the arithmetic-geometric mean.
real ellipkm1(real complement) {
    if (complement == 0 || complement == INFINITY) return 1 / fabs(complement);
    real a = 1, b = sqrt(complement);
    for (int k = 0; k < 16 && fabs(a - b) > sqrt(EPSILON) * a; k++) {
        real mean = (a + b) / 2;
        b = sqrt(a * b), a = mean;
    }
    return PI / (a + b);
}

real ellipk(real m) { return ellipkm1(1 - m); }

// Carlson's RF(x, y, z) and RD(x, y, z), by duplication and then their series (DLMF 19.36).
Pair carlson(real x, real y, real z) {
    real sum = 0, weight = 1;
    for (int k = 0; k < 40 && fmax(fmax(x, y), z) > (SINGLE ? 1.05 : 1.002) * fmin(fmin(x, y), z); k++) {
        real p = sqrt(x) / 2, q = sqrt(y) / 2, r = sqrt(z) / 2, cross = p * q + (p + q) * r;
        sum += weight / (8 * r) / (z / 4 + cross), weight /= 4;
        x = x / 4 + cross, y = y / 4 + cross, z = z / 4 + cross;
    }
    real mean = x + ((y - x) + (z - x)) / 3, u = (mean - x) / mean, v = (mean - y) / mean, w = -u - v;
    real e2 = u * v - w * w, e3 = u * v * w;
    real first = (1 + (e2 * (e2 / 24 - 0.1 - 3.0 / 44 * e3) + e3 / 14)) / sqrt(mean);
    mean = z + ((x - z) + (y - z)) / 5, u = (mean - x) / mean, v = (mean - y) / mean, w = -(u + v) / 3;
    e2 = u * v - 6 * w * w, e3 = (3 * u * v - 8 * w * w) * w;
    real e4 = 3 * (u * v - w * w) * w * w, e5 = u * v * w * w * w;
    real series = 1 + (e2 * (9.0 / 88 * e2 - 3.0 / 14 - 9.0 / 52 * e3) + e3 / 6 - 3.0 / 22 * e4 + 3.0 / 26 * e5);
    return pair(first, 3 * sum + weight * series / mean / sqrt(mean));
}

// An angle as a count of half turns, and the sine and cosine of the rest.
struct Amplitude { real turns, sine, cosine; };

Amplitude amplitude_of(real angle) {
    real sine = sin(angle), cosine = cos(angle);
    if (cosine < 0) sine = -sine, cosine = -cosine;
    Amplitude amplitude = {rint((angle - atan2(sine, cosine)) / PI), sine, cosine};
    return amplitude;
}

real ellipkinc(real angle, real m) {
    if (!(m <= 1) || (isinf(angle) && isinf(m))) return NAN;
    if (isinf(angle) || m == 0) return angle;
    if (isinf(m)) return 0 * angle;
    if (m == 1 && fabs(angle) >= PI / 2) return copysign(INFINITY, angle);
    Amplitude at = amplitude_of(angle);
    real square = at.cosine * at.cosine, part = at.sine * carlson(square, square + (1 - m) * at.sine * at.sine, 1.0).first;
    return at.turns == 0 ? part : part + 2 * at.turns * ellipk(m);
}

// Within a quarter turn, for m < 1. Of the forms in DLMF 19.25(i), it takes one whose terms share a sign.
real second_kind(real sine, real cosine, real m) {
    real square = cosine * cosine, delta = square + (1 - m) * sine * sine;
    Pair r = carlson(square, m < 0 ? delta : 1.0, m < 0 ? 1.0 : delta);
    real third = m * sine * sine / 3 * r.second;
    return sine * (m < 0 ? r.first - third : (1 - m) * (r.first + third) + m * cosine / sqrt(delta));
}

real ellipeinc(real angle, real m) {
    if (!(m <= 1)) return NAN;
    if (isinf(angle) || m == 0) return angle;
    if (isinf(m)) return angle == 0 ? angle : angle * INFINITY;
    Amplitude at = amplitude_of(angle);
    if (m == 1) return at.sine + 2 * at.turns;
    real part = second_kind(at.sine, at.cosine, m);
    return at.turns == 0 ? part : part + 2 * at.turns * second_kind(1.0, 0.0, m);
}

struct Jacobi { real sn, cn, dn, amplitude; };

// Landen's descending transformation (DLMF 22.7), until the functions are circular.
Jacobi ellipj(real u, real m) {
    Jacobi at = {NAN, NAN, NAN, NAN};
    if (!(m >= 0 && m <= 1)) return at;
    if (m == 1) {
        at.sn = tanh(u), at.cn = at.dn = 1 / cosh(u), at.amplitude = atan(sinh(u));
        return at;
    }
    real moduli[10], complements[10], rest = 1 - m, complement = sqrt(rest);
    int count = 0;
    for (; count < 10 && m > EPSILON / 4; count++) {
        real modulus = m / ((1 + complement) * (1 + complement));
        moduli[count] = modulus, complements[count] = 2 * complement / (1 + complement);
        u *= (1 + complement) / 2, m = modulus * modulus, complement = 2 * sqrt(complement) / (1 + complement);
    }
    real sn = sin(u), cn = cos(u), dn = 1;
    for (int k = count - 1; k >= 0; k--) {
        real below = 1 + moduli[k] * sn * sn, above = complements[k] + moduli[k] * cn * cn;
        sn *= (1 + moduli[k]) / below, cn *= dn / below, dn = above / below;
    }
    // Near m = 1, each step doubles the errors of cn and dn while those are close to 1.
    if (fabs(sn) < 0.7) cn = copysign(sqrt(1 - sn * sn), cn);
    dn = sqrt(cn * cn + rest * sn * sn);
    // The amplitude stays within a quarter turn of the circular functions' argument.
    real angle = atan2(sn, cn);
    at.sn = sn, at.cn = cn, at.dn = dn, at.amplitude = angle + 2 * PI * rint((u - angle) / (2 * PI));
    return at;
}
