// A 16-bit float and its pair, with CUDA's functions for them. It is included once for each format:
//   __H, __H2        the two types
//   __named(a, b)    pastes the format's name between two parts of a function's name
//   __ultima_format         a namespace with `widen` and `narrow_rn`, `_rz`, `_ru` and `_rd`
// Arithmetic is done in float, which is wide enough that rounding twice changes nothing.
#pragma clang force_cuda_host_device begin

#define __ultima_paste_(a, b) a##b
#define __ultima_paste(a, b) __ultima_paste_(a, b)
#define __H_raw __ultima_paste(__H, _raw)
#define __H2_raw __ultima_paste(__H2, _raw)
#define __widen __named(__, 2float)
#define __narrow __named(__float2, )

struct __H_raw { unsigned short x; };
struct __align__(4) __H2_raw { unsigned short x, y; };

struct __H {
    unsigned short __x;

    __H() = default;
    constexpr __H(__H_raw raw) : __x(raw.x) {}
    operator __H_raw() const { return {__x}; }
#ifdef __ultima_no_conversions
#define __implicit explicit
#else
#define __implicit
#endif
    __implicit __H(float x) : __x(__ultima_format::narrow_rn(x)) {}
    template <class T, __ultima::when<__is_arithmetic(T)> = 0>
    __implicit __H(T x) : __x(__ultima_format::narrow_rn(__ultima::to_odd(x))) {}
    // From the other format.
    template <class T, class = decltype(T::__x), __ultima::when<!__is_same(T, __H)> = 0>
    explicit __H(T x) : __H(float(x)) {}
    // From CuPy's classes.
    template <class T, class = decltype(T::from_bits(0))> __H &operator=(T x) { return *this = __H(float(x)); }

    __implicit operator float() const { return __ultima_format::widen(__x); }
    __implicit operator bool() const { return (__x & 0x7fff) != 0; }
    __implicit operator int() const { return __float2int_rz(__ultima_format::widen(__x)); }
    __implicit operator unsigned() const { return __float2uint_rz(__ultima_format::widen(__x)); }
#define __ultima_to(T, convert) __implicit operator T() const { return convert(__ultima_format::widen(__x)); }
#define __ultima_to_small(T, low, high) __implicit operator T() const { return min(max(operator int(), low), high); }
    __ultima_to(long, __float2ll_rz) __ultima_to(unsigned long, __float2ull_rz)
    __ultima_to(long long, __float2ll_rz) __ultima_to(unsigned long long, __float2ull_rz)
    __ultima_to_small(char, -128, 127) __ultima_to_small(signed char, -128, 127)
    __ultima_to_small(unsigned char, 0, 255) __ultima_to_small(short, -32768, 32767)
    __ultima_to_small(unsigned short, 0, 65535)
};

struct __align__(4) __H2 {
    __H x, y;

    __H2() = default;
    constexpr __H2(__H x, __H y) : x(x), y(y) {}
    __H2(__H2_raw raw) : x(__H_raw{raw.x}), y(__H_raw{raw.y}) {}
    operator __H2_raw() const { return {x.__x, y.__x}; }
};

inline __H __named(__ushort_as_, )(unsigned short bits) { return __H_raw{bits}; }
inline __H __named(__short_as_, )(short bits) { return __H_raw{(unsigned short)bits}; }
inline unsigned short __named(__, _as_ushort)(__H x) { return x.__x; }
inline short __named(__, _as_short)(__H x) { return x.__x; }
inline float __widen(__H x) { return __ultima_format::widen(x.__x); }
inline __H __narrow(float x) { return __H(x); }
inline __H __named(__double2, )(double x) { return __H(x); }
inline signed char __named(__, 2char_rz)(__H x) { return (signed char)x; }
inline unsigned char __named(__, 2uchar_rz)(__H x) { return (unsigned char)x; }

#define __ultima_from(mode, name, T) \
    inline __H __named(__##name##2, _##mode)(T x) { return __H_raw{__ultima_format::narrow_##mode(__ultima::to_odd(x))}; }
#define __ultima_both_ways(mode, name, T) \
    __ultima_from(mode, name, T) inline T __named(__, 2##name##_##mode)(__H x) { return __float2##name##_##mode(__widen(x)); }
#define __ultima_small_both_ways(mode, name, T, low, high) \
    __ultima_from(mode, name, T)                           \
    inline T __named(__, 2##name##_##mode)(__H x) { return min(max(__float2int_##mode(__widen(x)), low), high); }
#define __ultima_in_mode(mode, ...)                                                                 \
    __ultima_from(mode, float, float)                                                               \
    __ultima_both_ways(mode, int, int) __ultima_both_ways(mode, uint, unsigned)                     \
    __ultima_both_ways(mode, ll, long long) __ultima_both_ways(mode, ull, unsigned long long)       \
    __ultima_small_both_ways(mode, short, short, -32768, 32767)                                     \
    __ultima_small_both_ways(mode, ushort, unsigned short, 0, 65535)
__ultima_each_mode(__ultima_in_mode, )

inline __H2 __named(make_, 2)(__H x, __H y) { return __H2(x, y); }
inline __H2 __named(__halves2, 2)(__H x, __H y) { return __H2(x, y); }
inline __H2 __ultima_paste(__named(__, 2), __named(, 2))(__H x) { return __H2(x, x); }
inline __H2 __named(__floats2, 2_rn)(float x, float y) { return __H2(__H(x), __H(y)); }
inline __H2 __named(__float2, 2_rn)(float x) { return __H2(__H(x), __H(x)); }
inline __H2 __named(__float22, 2_rn)(float2 v) { return __H2(__H(v.x), __H(v.y)); }
inline float2 __named(__, 22float2)(__H2 v) { return {__widen(v.x), __widen(v.y)}; }
inline __H2 __lowhigh2highlow(__H2 v) { return __H2(v.y, v.x); }
#define __ultima_part(part, field)                                                           \
    inline float __##part##2float(__H2 v) { return __widen(v.field); }                       \
    inline __H __named(__##part##2, )(__H2 v) { return v.field; }                            \
    inline __H2 __named(__##part##2, 2)(__H2 v) { return __H2(v.field, v.field); }           \
    inline __H2 __named(__##part##s2, 2)(__H2 a, __H2 b) { return __H2(a.field, b.field); }
__ultima_part(low, x) __ultima_part(high, y)

// A function of one, two or three values, and the same on pairs.
#define __ultima_lanes1(name, pair, result)     \
    inline __H name(__H a) { return result; }   \
    inline __H2 pair(__H2 a) { return __H2(name(a.x), name(a.y)); }
#define __ultima_lanes2(name, pair, result)            \
    inline __H name(__H a, __H b) { return result; }   \
    inline __H2 pair(__H2 a, __H2 b) { return __H2(name(a.x, b.x), name(a.y, b.y)); }
#define __ultima_lanes3(name, pair, result)                   \
    inline __H name(__H a, __H b, __H c) { return result; }   \
    inline __H2 pair(__H2 a, __H2 b, __H2 c) { return __H2(name(a.x, b.x, c.x), name(a.y, b.y, c.y)); }

#define __ultima_arithmetic(name, op)                                                    \
    __ultima_lanes2(name, name##2, __H(__widen(a) op __widen(b)))                        \
    __ultima_lanes2(name##_rn, name##2_rn, name(a, b))                                   \
    __ultima_lanes2(name##_sat, name##2_sat, __H(__saturatef(__widen(a) op __widen(b))))
__ultima_arithmetic(__hadd, +) __ultima_arithmetic(__hsub, -) __ultima_arithmetic(__hmul, *)
__ultima_lanes2(__hdiv, __h2div, __H(__widen(a) / __widen(b)))
__ultima_lanes1(__hneg, __hneg2, __named(__ushort_as_, )(a.__x ^ 0x8000))
__ultima_lanes1(__habs, __habs2, __named(__ushort_as_, )(a.__x & 0x7fff))
__ultima_lanes3(__hfma, __hfma2, __H(__ultima::fma_to_odd(__widen(a), __widen(b), __widen(c))))
__ultima_lanes3(__hfma_sat, __hfma2_sat, __H(__saturatef(__widen(__hfma(a, b, c)))))

inline __H2 __hcmadd(__H2 a, __H2 b, __H2 c) {
    return __H2(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}

#define __ultima_function(name, function) __ultima_lanes1(h##name, h2##name, __H(function(__widen(a))))
__ultima_function(ceil, ceilf) __ultima_function(cos, cosf) __ultima_function(exp, expf)
__ultima_function(exp10, exp10f) __ultima_function(exp2, exp2f) __ultima_function(floor, floorf)
__ultima_function(log, logf) __ultima_function(log10, log10f) __ultima_function(log2, log2f)
__ultima_function(rcp, 1 /) __ultima_function(rint, rintf) __ultima_function(rsqrt, rsqrtf)
__ultima_function(sin, sinf) __ultima_function(sqrt, sqrtf) __ultima_function(tanh, tanhf)
__ultima_function(tanh_approx, tanhf) __ultima_function(trunc, truncf)

#define __ultima_comparison(name, result)                                                                   \
    inline bool __h##name(__H a, __H b) { return result; }                                                  \
    inline bool __hb##name##2(__H2 a, __H2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }        \
    inline __H2 __h##name##2(__H2 a, __H2 b) { return __H2(__H(__h##name(a.x, b.x)), __H(__h##name(a.y, b.y))); } \
    inline unsigned __h##name##2_mask(__H2 a, __H2 b) {                                                     \
        return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;                           \
    }
// Those that end in `u` are also true if either side is NaN.
#define __ultima_comparisons(name, opposite, result) \
    __ultima_comparison(name, result) __ultima_comparison(opposite##u, !__h##name(a, b))
__ultima_comparisons(lt, ge, __widen(a) < __widen(b)) __ultima_comparisons(le, gt, __widen(a) <= __widen(b))
__ultima_comparisons(gt, le, __widen(a) > __widen(b)) __ultima_comparisons(ge, lt, __widen(a) >= __widen(b))
__ultima_comparisons(eq, ne, __widen(a) == __widen(b)) __ultima_comparisons(ne, eq, __hlt(a, b) || __hgt(a, b))

inline bool __hisnan(__H x) { return isnan(__widen(x)); }
inline __H2 __hisnan2(__H2 v) { return __hneu2(v, v); }
inline int __hisinf(__H x) { return !isinf(__widen(x)) ? 0 : x.__x >> 15 ? -1 : 1; }

// Equal values differ at most in the sign of zero, and +0 is the greater.
#define __ultima_extreme16(name, op)                                                                             \
    __ultima_lanes2(__h##name, __h##name##2,                                                                     \
                    __heq(a, b) ? __named(__ushort_as_, )(a.__x op b.__x) : __H(name(__widen(a), __widen(b))))   \
    __ultima_lanes2(__h##name##_nan, __h##name##2_nan,                                                           \
                    __hisnan(a) || __hisnan(b) ? __named(__ushort_as_, )(0x7fff) : __h##name(a, b))
__ultima_extreme16(min, |) __ultima_extreme16(max, &)
__ultima_lanes3(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), __named(__ushort_as_, )(0)))

#define __ultima_operator(T, op, function)                          \
    inline T operator op(T a, T b) { return function(a, b); }       \
    inline T &operator op##=(T &a, T b) { return a = function(a, b); }
#define __ultima_step(T, op, function, one)                         \
    inline T &operator op(T &a) { return a = function(a, one); }    \
    inline T operator op(T &a, int) { T old = a; op a; return old; }
#define __ultima_operators(T, n, all, divide, one)                                           \
    __ultima_operator(T, +, __hadd##n) __ultima_operator(T, -, __hsub##n)                    \
    __ultima_operator(T, *, __hmul##n) __ultima_operator(T, /, divide)                       \
    __ultima_step(T, ++, __hadd##n, one) __ultima_step(T, --, __hsub##n, one)                \
    inline T operator+(T a) { return a; }                                                    \
    inline T operator-(T a) { return __hneg##n(a); }                                         \
    inline bool operator==(T a, T b) { return all##eq##n(a, b); }                            \
    inline bool operator!=(T a, T b) { return all##neu##n(a, b); }                           \
    inline bool operator<(T a, T b) { return all##lt##n(a, b); }                             \
    inline bool operator<=(T a, T b) { return all##le##n(a, b); }                            \
    inline bool operator>(T a, T b) { return all##gt##n(a, b); }                             \
    inline bool operator>=(T a, T b) { return all##ge##n(a, b); }
#ifndef __ultima_no_operators
__ultima_operators(__H, , __h, __hdiv, __H(1.0f))
#endif
#ifndef __ultima_no_pair_operators
__ultima_operators(__H2, 2, __hb, __h2div, __named(__float2, 2_rn)(1.0f))
#endif

#pragma clang force_cuda_host_device end

namespace __ultima_format {
__device__ inline unsigned short fetch_add(unsigned short *bits, __H value) {
    __ultima_atomic_loop16(bits, __hadd(__H(__H_raw{old}), value).__x)
}
}  // namespace __ultima_format

__device__ inline __H atomicAdd(__H *address, __H value) { return __H_raw{__ultima_format::fetch_add(&address->__x, value)}; }

// Each component is atomic on its own, as in CUDA.
__device__ inline __H2 atomicAdd(__H2 *address, __H2 value) {
    return __H2(atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y));
}

#undef __H
#undef __H2
#undef __ultima_format
#undef __implicit
#undef __named
#undef __narrow
#undef __widen
#undef __ultima_no_conversions
#undef __ultima_no_operators
#undef __ultima_no_pair_operators
