// `complex` and its arithmetic. It is included in Thrust's namespace and in the standard one, whose
// classes differ only in `__ultima_complex_default`: the value of a part that is not initialised.
#pragma clang force_cuda_host_device begin

template <class T> struct __align__(2 * sizeof(T)) complex {
    using value_type = T;

    complex() = default;
    constexpr complex(T re, T im = T()) : re(re), im(im) {}
    template <class U> constexpr complex(const complex<U> &z) : re(z.real()), im(z.imag()) {}
    constexpr complex &operator=(T x) { return re = x, im = T(), *this; }

    constexpr T real() const { return re; }
    constexpr T imag() const { return im; }
    T real() const volatile { return re; }
    T imag() const volatile { return im; }
    constexpr void real(T x) { re = x; }
    constexpr void imag(T x) { im = x; }
    void real(T x) volatile { re = x; }
    void imag(T x) volatile { im = x; }

#define __ultima_complex_update(op)                                                   \
    constexpr complex &operator op##=(T x) { return *this = *this op x; }             \
    constexpr complex &operator op##=(complex z) { return *this = *this op z; }       \
    template <class U> constexpr complex &operator op##=(complex<U> z) { return *this = *this op complex(z); }
    __ultima_complex_update(+) __ultima_complex_update(-) __ultima_complex_update(*) __ultima_complex_update(/)

private:
    T re __ultima_complex_default, im __ultima_complex_default;
};

template <class T> constexpr T real(complex<T> z) { return z.real(); }
template <class T> constexpr T imag(complex<T> z) { return z.imag(); }
template <class T> constexpr T norm(complex<T> z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class T> constexpr complex<T> conj(complex<T> z) { return complex<T>(z.real(), -z.imag()); }
template <class T> constexpr complex<T> operator+(complex<T> z) { return z; }
template <class T> constexpr complex<T> operator-(complex<T> z) { return complex<T>(-z.real(), -z.imag()); }

// The result has the type that the parts of the two operands have in common.
#define __ultima_complex_operator(op, Left, Right, left, right, ...)                         \
    template <class A, class B, class T = ::__ultima::common<A, B>>                          \
    constexpr complex<T> operator op(Left z, Right w) {                                      \
        T left, right;                                                                       \
        return complex<T>(__VA_ARGS__);                                                      \
    }
#define __ultima_parts(z, x, y) x = z.real(), y = z.imag()
#define __ultima_complex_complex(op, ...) \
    __ultima_complex_operator(op, complex<A>, complex<B>, __ultima_parts(z, a, b), __ultima_parts(w, c, d), __VA_ARGS__)
#define __ultima_complex_real(op, ...) \
    __ultima_complex_operator(op, complex<A>, B, __ultima_parts(z, a, b), c = w, __VA_ARGS__)
#define __ultima_real_complex(op, ...) \
    __ultima_complex_operator(op, A, complex<B>, a = z, __ultima_parts(w, c, d), __VA_ARGS__)

__ultima_complex_complex(+, a + c, b + d) __ultima_complex_real(+, a + c, b) __ultima_real_complex(+, a + c, d)
__ultima_complex_complex(-, a - c, b - d) __ultima_complex_real(-, a - c, b) __ultima_real_complex(-, a - c, -d)
__ultima_complex_complex(*, a * c - b * d, a * d + b * c)
__ultima_complex_real(*, a * c, b * c) __ultima_real_complex(*, a * c, a * d)
__ultima_complex_complex(/, ::__ultima::quotient<complex<T>>(a, b, c, d))
__ultima_complex_real(/, a / c, b / c) __ultima_real_complex(/, ::__ultima::quotient<complex<T>>(a, T(), c, d))

#define __ultima_complex_comparison(op, result)                                                                     \
    template <class A, class B> constexpr bool operator op(complex<A> z, complex<B> w) { return result; }           \
    template <class A, class B, class T = ::__ultima::common<A, B>>                                                 \
    constexpr bool operator op(complex<A> z, B w) { return z op complex<T>(w); }                                    \
    template <class A, class B, class T = ::__ultima::common<A, B>>                                                 \
    constexpr bool operator op(A z, complex<B> w) { return complex<T>(z) op w; }
__ultima_complex_comparison(==, z.real() == w.real() && z.imag() == w.imag())
__ultima_complex_comparison(!=, !(z == w))

template <class T> T abs(complex<T> z) { return ::hypot(z.real(), z.imag()); }
template <class T> T arg(complex<T> z) { return ::atan2(z.imag(), z.real()); }
template <class T> complex<T> polar(T length, T angle = T()) { return complex<T>(length * ::cos(angle), length * ::sin(angle)); }

template <class T> complex<T> proj(complex<T> z) {
    return ::isinf(z.real()) || ::isinf(z.imag()) ? complex<T>(__builtin_inff(), ::copysign(T(), z.imag())) : z;
}

#define __ultima_complex_function(name) \
    template <class T> complex<T> name(complex<T> z) { return ::__ultima::complex_##name<complex<T>>(z.real(), z.imag()); }
__ultima_complex_function(sqrt) __ultima_complex_function(exp) __ultima_complex_function(log)
__ultima_complex_function(sinh) __ultima_complex_function(cosh) __ultima_complex_function(tanh)
__ultima_complex_function(asinh) __ultima_complex_function(acosh) __ultima_complex_function(atanh)

// f(z) = -i fh(iz), and both are odd and commute with conjugation.
#define __ultima_complex_turned(name)                       \
    template <class T> complex<T> name(complex<T> z) {      \
        complex<T> w = name##h(complex<T>(z.imag(), z.real())); \
        return complex<T>(w.imag(), w.real());              \
    }
__ultima_complex_turned(sin) __ultima_complex_turned(tan) __ultima_complex_turned(asin) __ultima_complex_turned(atan)

template <class T> complex<T> cos(complex<T> z) { return cosh(complex<T>(-z.imag(), z.real())); }
template <class T> complex<T> log10(complex<T> z) { return log(z) / T(2.302585092994045684); }

template <class T> complex<T> acos(complex<T> z) {
    complex<T> w = acosh(z);
    return complex<T>(::fabs(w.imag()), ::copysign(w.real(), -z.imag()));
}

template <class A, class B, class T = ::__ultima::common<A, B>> complex<T> pow(complex<A> z, complex<B> w) {
    // Small whole powers are products, which keep exact results exact.
    if (int n = w.real(); w == B(n) && n > -100 && n < 100) {
        complex<T> power = T(1), square = z;
        for (int rest = ::abs(n); rest != 0; rest /= 2, square *= square) {
            if (rest % 2 != 0) power *= square;
        }
        return n < 0 ? T(1) / power : power;
    }
    if (z == A() && w.real() > 0) return T();
    return exp(log(complex<T>(z)) * w);
}
template <class A, class B, class T = ::__ultima::common<A, B>> complex<T> pow(complex<A> z, B w) { return pow(z, complex<T>(w)); }
template <class A, class B, class T = ::__ultima::common<A, B>> complex<T> pow(A z, complex<B> w) { return pow(complex<T>(z), w); }

#pragma clang force_cuda_host_device end
#undef __ultima_complex_default
