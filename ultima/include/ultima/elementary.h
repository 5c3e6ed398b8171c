// The part of the maths library that OpenCL has too.
#pragma once

namespace __ultima {

template <bool, class T> struct only {};
template <class T> struct only<true, T> { using type = T; };
// `T`, in an overload that exists only under the condition.
template <bool condition, class T = int> using when = typename only<condition, T>::type;
// What mixed arguments are computed as. An integer makes that double, except beside a float under NVRTC.
template <class Sum> struct floating { using type = double; };
#ifdef __CUDACC_RTC__
template <> struct floating<float> { using type = float; };
#endif
template <class... T> using promoted = typename floating<decltype((when<__is_arithmetic(T), T>() + ...))>::type;
template <class A, class B> using common = when<__is_arithmetic(A) && __is_arithmetic(B), decltype(A() + B())>;

}  // namespace __ultima

#pragma clang force_cuda_host_device begin

// An empty pack makes a template lose to a source's own template of the same name.
#define __ultima_fallback(...) template <__VA_ARGS__, class... None, __ultima::when<sizeof...(None) == 0> = 0>

// `namef`, and `name` for every arithmetic type.
#define __ultima_unary_as(name, text)                      \
    float name##f(float) __opencl(text "($0)");            \
    float name(float) __opencl(text "($0)");               \
    double name(double) __opencl(text "($0)");             \
    __ultima_fallback(class T) __ultima::promoted<T> name(T, None...) __opencl(text "(($R)$0)");
#define __ultima_unary(name) __ultima_unary_as(name, #name)
#define __ultima_binary(name)                      \
    float name##f(float, float) __opencl(#name);   \
    float name(float, float) __opencl(#name);      \
    double name(double, double) __opencl(#name);   \
    __ultima_fallback(class A, class B) __ultima::promoted<A, B> name(A, B, None...) __opencl(#name "(($R)$0, ($R)$1)");

__ultima_unary(acos) __ultima_unary(acosh) __ultima_unary(asin) __ultima_unary(asinh) __ultima_unary(atan)
__ultima_unary(atanh) __ultima_unary(cbrt) __ultima_unary(ceil) __ultima_unary(cos) __ultima_unary(cosh)
__ultima_unary(cospi) __ultima_unary(erf) __ultima_unary(erfc) __ultima_unary(exp) __ultima_unary(exp10)
__ultima_unary(exp2) __ultima_unary(expm1) __ultima_unary(fabs) __ultima_unary(floor) __ultima_unary(lgamma)
__ultima_unary(log) __ultima_unary(log10) __ultima_unary(log1p) __ultima_unary(log2) __ultima_unary(logb)
__ultima_unary(rint) __ultima_unary(round) __ultima_unary(rsqrt) __ultima_unary(sin) __ultima_unary(sinh)
__ultima_unary(sinpi) __ultima_unary(sqrt) __ultima_unary(tan) __ultima_unary(tanh) __ultima_unary(tgamma)
__ultima_unary(trunc) __ultima_unary_as(nearbyint, "rint")
__ultima_binary(atan2) __ultima_binary(copysign) __ultima_binary(fdim) __ultima_binary(fmax) __ultima_binary(fmin)
__ultima_binary(fmod) __ultima_binary(hypot) __ultima_binary(nextafter) __ultima_binary(pow)
__ultima_binary(remainder)

// The functions with other signatures, for one type and one suffix.
#define __ultima_irregular(T, f)                                                                       \
    T fma##f(T, T, T) __opencl("fma");                                                                 \
    T ldexp##f(T, int) __opencl("ldexp");                                                              \
    T scalbn##f(T, int) __opencl("ldexp");                                                             \
    T scalbln##f(T, long) __opencl("ldexp($0, convert_int_sat($1))");                                  \
    T frexp##f(T, int *) __opencl_effect("frexp");                                                     \
    T modf##f(T, T *) __opencl_effect("modf");                                                         \
    T remquo##f(T, T, int *) __opencl_effect("remquo");                                                \
    T fdivide##f(T, T) __opencl("($0 / $1)");                                                          \
    int ilogb##f(T) __opencl("($0 == 0 || isnan($0) ? INT_MIN : ilogb($0))");                          \
    long lrint##f(T) __opencl("convert_long_sat_rte");                                                 \
    long long llrint##f(T) __opencl("convert_long_sat_rte");                                           \
    long lround##f(T) __opencl("convert_long_sat(round($0))");                                         \
    long long llround##f(T) __opencl("convert_long_sat(round($0))");                                   \
    inline void sincos##f(T x, T *sine, T *cosine) { *sine = sin(x), *cosine = cos(x); }               \
    inline void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
__ultima_irregular(float, f) __ultima_irregular(float, ) __ultima_irregular(double, )

template <class A, class B, class C>
__ultima::promoted<A, B, C> fma(A, B, C) __opencl("fma(($R)$0, ($R)$1, ($R)$2)");
template <class T> __ultima::when<__is_integral(T), double> ldexp(T, int) __opencl("ldexp(($R)$0, $1)");
// Unlike standard C++, CUDA keeps this one in single precision.
float pow(float, int) __opencl("pow($0, (float)$1)");
float nanf(const char *) __opencl("NAN");
double nan(const char *) __opencl("($R)NAN");

#define __ultima_test(name)                          \
    bool name(float) __opencl("(bool)" #name "($0)");  \
    bool name(double) __opencl("(bool)" #name "($0)"); \
    __ultima_fallback(class T) __ultima::when<__is_integral(T), bool> name(T, None...) __opencl("(bool)" #name "((float)$0)");
__ultima_test(isfinite) __ultima_test(isinf) __ultima_test(isnan) __ultima_test(signbit)

int abs(int) __opencl("(int)abs($0)");
long abs(long) __opencl("(long)abs($0)");
long long abs(long long) __opencl("(long)abs($0)");
long labs(long) __opencl("(long)abs($0)");
long long llabs(long long) __opencl("(long)abs($0)");
float abs(float) __opencl("fabs");
double abs(double) __opencl("fabs");

#define __ultima_extreme(name)                                                              \
    int name(int, int) __opencl(#name);                                                     \
    unsigned name(unsigned, unsigned) __opencl(#name);                                      \
    long name(long, long) __opencl(#name);                                                  \
    unsigned long name(unsigned long, unsigned long) __opencl(#name);                       \
    long long name(long long, long long) __opencl(#name);                                   \
    unsigned long long name(unsigned long long, unsigned long long) __opencl(#name);        \
    float name(float, float) __opencl("f" #name);                                           \
    double name(double, double) __opencl("f" #name);                                        \
    unsigned u##name(unsigned, unsigned) __opencl(#name);                                   \
    long long ll##name(long long, long long) __opencl(#name);                               \
    unsigned long long ull##name(unsigned long long, unsigned long long) __opencl(#name);   \
    __ultima_mixed(name, #name, __is_integral(A) && __is_integral(B))                       \
    __ultima_mixed(name, "f" #name, !__is_integral(A) || !__is_integral(B))
#define __ultima_mixed(name, text, condition)   \
    __ultima_fallback(class A, class B)         \
    __ultima::when<condition, __ultima::common<A, B>> name(A, B, None...) __opencl(text "(($R)$0, ($R)$1)");
__ultima_extreme(min) __ultima_extreme(max)

// OpenCL promises no accuracy for `native_` functions. NVIDIA's are the instructions that CUDA uses.
#ifdef __ULTIMA_NVIDIA__
#define __ultima_fast "native_"
float __fdividef(float, float) __opencl("native_divide");
float __powf(float, float) __opencl("native_exp2($1 * native_log2($0))");
#else
#define __ultima_fast ""
float __fdividef(float, float) __opencl("($0 / $1)");
float __powf(float, float) __opencl("pow");
#endif
float __cosf(float) __opencl(__ultima_fast "cos");
float __exp10f(float) __opencl(__ultima_fast "exp10");
float __expf(float) __opencl(__ultima_fast "exp");
float __log10f(float) __opencl(__ultima_fast "log10");
float __log2f(float) __opencl(__ultima_fast "log2");
float __logf(float) __opencl(__ultima_fast "log");
float __sinf(float) __opencl(__ultima_fast "sin");
float __tanf(float) __opencl(__ultima_fast "tan");
float __tanhf(float) __opencl("tanh");
float __saturatef(float) __opencl("fmin(fmax($0, 0.0f), 1.0f)");
inline void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }

#pragma clang force_cuda_host_device end
