// Constants, pairs and complex arithmetic. docs/special.md describes the dialect.

#define SINGLE (sizeof(real) == 4)
#define EPSILON (SINGLE ? 6e-8 : 1.1e-16)
#define SMALLEST (SINGLE ? 1.2e-38 : 2.3e-308)
#define LARGEST (SINGLE ? 3.4e38 : 1.79e308)
#define LOG_LARGEST (SINGLE ? 88.0 : 709.0)
#define PI 3.14159265358979323846
#define ROOT_PI 1.7724538509055160273
#define ROOT_TWO_PI 2.5066282746310005024
#define ROOT_HALF 0.70710678118654752440
#define LOG_TWO 0.69314718055994530942
#define LOG_TWO_PI 1.8378770664093454836
#define EULER 0.57721566490153286061

// A series or a continued fraction has converged long before this.
#define MOST_TERMS 1000

// A recurrence in an order or a degree gives NaN rather than take more steps.
#define MOST_STEPS 1048576

struct Pair { real first, second; };

Pair pair(real first, real second) {
    Pair both = {first, second};
    return both;
}

bool is_whole(real x) { return x == floor(x); }

// (-1)^n for a whole number.
real alternation(real n) { return is_whole(n / 2) ? 1.0 : -1.0; }

// factor e^x, also where e^x alone is out of range.
real times_exp(real factor, real x) {
    real root = exp(x / 2);
    return isinf(root) ? root * copysign(1.0, factor) : root * factor * root;
}

struct Complex { real re, im; };

struct ComplexPair { Complex first, second; };

Complex complex_of(real re, real im) {
    Complex z = {re, im};
    return z;
}

Complex add(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }

Complex subtract(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }

Complex shift(Complex z, real x) { return complex_of(z.re + x, z.im); }

Complex scale(Complex z, real factor) { return complex_of(z.re * factor, z.im * factor); }

Complex multiply(Complex a, Complex b) { return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }

// Within a factor of 1.5 of the modulus, which is enough to compare sizes.
real magnitude(Complex z) { return fabs(z.re) + fabs(z.im); }

Complex reciprocal(Complex z) {
    real size = fmax(fabs(z.re), fabs(z.im)), re = z.re / size, im = z.im / size, square = re * re + im * im;
    return complex_of(re / square / size, -im / square / size);
}

Complex divide(Complex a, Complex b) { return multiply(a, reciprocal(b)); }

Complex complex_log(Complex z) { return complex_of(log(hypot(z.re, z.im)), atan2(z.im, z.re)); }

// factor e^z.
Complex times_complex_exp(Complex factor, Complex z) {
    if (z.re < -3 * LOG_LARGEST) return complex_of(0.0, 0.0);
    Complex turned = multiply(factor, complex_of(cos(z.im), sin(z.im)));
    return complex_of(times_exp(turned.re, z.re), times_exp(turned.im, z.re));
}

Complex complex_sqrt(Complex z) {
    real larger = sqrt((fabs(z.re) + hypot(z.re, z.im)) / 2), smaller = larger == 0 ? 0.0 : fabs(z.im) / (2 * larger);
    return complex_of(z.re < 0 ? smaller : larger, copysign(z.re < 0 ? larger : smaller, z.im));
}

// Takes a value in the upper half plane to the half that `z` is in.
Complex mirrored(Complex value, Complex z) { return complex_of(value.re, signbit(z.im) ? -value.im : value.im); }
