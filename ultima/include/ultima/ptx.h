// The meaning of PTX instructions. `mul.hi.u32 d, a, b` is `d = mul_hi_<unsigned>(a, b)`.
// Loads, stores and moves are written out by the translator.
#pragma once

#include <ultima/warp.h>

namespace __ultima::ptx {

__device__ unsigned bits_of(float) __opencl("as_uint");
__device__ unsigned long bits_of(double) __opencl("as_ulong");
__device__ float from_bits(int) __opencl("as_float");
__device__ float from_bits(unsigned) __opencl("as_float");
__device__ double from_bits(long) __opencl("as_double");
__device__ double from_bits(unsigned long) __opencl("as_double");
__device__ double from_bits(long long) __opencl("as_double");
__device__ double from_bits(unsigned long long) __opencl("as_double");

template <class T> __device__ char *address(T integer) {
    static_assert(sizeof(T) == 8, "a 32-bit address has no portable meaning");
    return (char *)integer;
}

template <class T> constexpr unsigned width = 8 * sizeof(T);
template <class T> constexpr bool is_float = __is_floating_point(T);
template <class T> constexpr bool is_signed = T(-1) < 0;

template <class T> struct Types { using Unsigned = T; };
template <> struct Types<short> { using Unsigned = unsigned; using Wide = int; };
template <> struct Types<unsigned short> { using Unsigned = unsigned; using Wide = unsigned; };
template <> struct Types<int> { using Unsigned = unsigned; using Wide = long; };
template <> struct Types<unsigned> { using Unsigned = unsigned; using Wide = unsigned long; };
template <> struct Types<long> { using Unsigned = unsigned long; };
// PTX's integer arithmetic wraps, so it is done in this type.
template <class T> using Unsigned = typename Types<T>::Unsigned;
template <class T> using Wide = typename Types<T>::Wide;

template <int Index, int Count, class T> __device__ T part(T whole) {
    return whole >> Index * width<T> / Count & T(~T()) >> (width<T> - width<T> / Count);
}
template <class T, class... Parts> __device__ T join(Parts... parts) {
    T whole = 0;
    unsigned index = 0;
    ((whole |= part<0, sizeof...(Parts)>(T(parts)) << index++ * width<T> / sizeof...(Parts)), ...);
    return whole;
}

#define __ptx(signature, ...) template <class T> __device__ auto signature { return __VA_ARGS__; }
#define __ptx_opencl(signature, expression) template <class T> __device__ T signature __opencl(expression);

__ptx(add_(T a, T b), T(Unsigned<T>(a) + Unsigned<T>(b)))
__ptx(sub_(T a, T b), T(Unsigned<T>(a) - Unsigned<T>(b)))
__ptx(mul_(T a, T b), T(Unsigned<T>(a) * Unsigned<T>(b)))
__ptx(mul_lo_(T a, T b), mul_<T>(a, b))
__ptx(mul_wide_(T a, T b), Wide<T>(a) * Wide<T>(b))
__ptx(div_(T a, T b), T(a / b))
__ptx(rem_(T a, T b), T(a % b))
__ptx(neg_(T a), T(-Unsigned<T>(a)))
__ptx_opencl(narrowed(Wide<T>), "convert_$R_sat($0)")
__ptx(add_sat_(T a, T b), narrowed<T>(Wide<T>(a) + b))
__ptx(sub_sat_(T a, T b), narrowed<T>(Wide<T>(a) - b))
__ptx_opencl(mul_hi_(T, T), "mul_hi")
__ptx_opencl(fma_(T, T, T), "fma")
__ptx(mad_(T a, T b, T c), fma_<T>(a, b, c))
__ptx(mad_lo_(T a, T b, T c), add_<T>(mul_<T>(a, b), c))
__ptx(mad_hi_(T a, T b, T c), add_<T>(mul_hi_<T>(a, b), c))
__ptx(mad_wide_(T a, T b, Wide<T> c), add_<Wide<T>>(mul_wide_<T>(a, b), c))
__ptx(sad_(T a, T b, T c), add_<T>(a < b ? sub_<T>(b, a) : sub_<T>(a, b), c))

// The carry of the `.cc` forms lasts from one `asm` statement to the next.
__device__ bool carry __ultima_annotate("thread");

template <class T> __device__ T add_with_carry(Unsigned<T> a, Unsigned<T> b, bool carry_in) {
    Unsigned<T> sum = a + b + carry_in;
    carry = sum < a || (carry_in && sum == a);
    return sum;
}
template <class T> __device__ T subtract_with_borrow(Unsigned<T> a, Unsigned<T> b, bool borrow) {
    carry = a < b || (borrow && a == b);
    return a - b - borrow;
}
__ptx(add_cc_(T a, T b), add_with_carry<T>(a, b, false))
__ptx(addc_cc_(T a, T b), add_with_carry<T>(a, b, carry))
__ptx(addc_(T a, T b), add_<T>(add_<T>(a, b), carry))
__ptx(sub_cc_(T a, T b), subtract_with_borrow<T>(a, b, false))
__ptx(subc_cc_(T a, T b), subtract_with_borrow<T>(a, b, carry))
__ptx(subc_(T a, T b), sub_<T>(sub_<T>(a, b), carry))
#define __ptx_multiply_add(half)                                                \
    __ptx(mad_##half##_cc_(T a, T b, T c), add_cc_<T>(mul_##half##_<T>(a, b), c))   \
    __ptx(madc_##half##_cc_(T a, T b, T c), addc_cc_<T>(mul_##half##_<T>(a, b), c)) \
    __ptx(madc_##half##_(T a, T b, T c), addc_<T>(mul_##half##_<T>(a, b), c))
__ptx_multiply_add(lo)
__ptx_multiply_add(hi)

__ptx_opencl(float_abs(T), "fabs")
__ptx_opencl(float_min(T, T), "fmin")
__ptx_opencl(float_max(T, T), "fmax")
template <class T> __device__ T abs_(T a) {
    if constexpr (is_float<T>) return float_abs(a);
    else return a < 0 ? neg_<T>(a) : a;
}
template <class T> __device__ T min_(T a, T b) {
    if constexpr (is_float<T>) return float_min(a, b);
    else return a < b ? a : b;
}
template <class T> __device__ T max_(T a, T b) {
    if constexpr (is_float<T>) return float_max(a, b);
    else return a > b ? a : b;
}

__ptx(rcp_(T a), 1 / a)
__ptx_opencl(sqrt_(T), "sqrt")
__ptx_opencl(rsqrt_(T), "rsqrt")
__ptx_opencl(sin_(T), "sin")
__ptx_opencl(cos_(T), "cos")
__ptx_opencl(tanh_(T), "tanh")
__ptx_opencl(ex2_(T), "exp2")
__ptx_opencl(lg2_(T), "log2")
__ptx_opencl(copysign_(T, T), "copysign($1, $0)")

__ptx(and_(T a, T b), T(a & b))
__ptx(or_(T a, T b), T(a | b))
__ptx(xor_(T a, T b), T(a ^ b))
__ptx(not_(T a), T(__is_same(T, bool) ? !a : ~a))
__ptx(cnot_(T a), T(!a))
__ptx(shl_(T a, unsigned count), T(a << count))
__ptx(shr_(T a, unsigned count), T(a >> count))
__ptx(shf_l_wrap_(T low, T high, unsigned count), T(join<unsigned long>(low, high) << count % 32 >> 32))
__ptx(shf_r_wrap_(T low, T high, unsigned count), T(join<unsigned long>(low, high) >> count % 32))
__ptx(shf_l_clamp_(T low, T high, unsigned count), count < 32 ? shf_l_wrap_<T>(low, high, count) : low)
__ptx(shf_r_clamp_(T low, T high, unsigned count), count < 32 ? shf_r_wrap_<T>(low, high, count) : high)
__ptx_opencl(popc_(T), "popcount")
__ptx_opencl(clz_(T), "clz")
__ptx(bfind_(T a), int(width<T> - 1 - clz_<Unsigned<T>>(a < 0 ? ~a : a)))
__ptx(bfind_shiftamt_(T a), bfind_<T>(a) < 0 ? -1 : int(width<T> - 1 - bfind_<T>(a)))

template <class T> __device__ T brev_(T a) {
    T reversed = 0;
    for (unsigned bit = 0; bit < width<T>; bit++) reversed = reversed << 1 | (a >> bit % width<T> & 1);
    return reversed;
}
template <class T> __device__ T bfe_(T a, unsigned char start, unsigned char length) {
    Unsigned<T> mask = (Unsigned<T>(1) << length) - 1, field = a >> start & mask;
    bool is_negative = is_signed<T> && length != 0 && (a >> (start + length - 1) & 1);
    return is_negative ? field | ~mask : field;
}
template <class T> __device__ T bfi_(T field, T base, unsigned char start, unsigned char length) {
    T mask = ((T(1) << length) - 1) << start;
    return (base & ~mask) | (field << start & mask);
}
template <class T> __device__ T prmt_(T low, T high, unsigned selectors) {
    T result = 0;
    for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
        signed char byte = join<unsigned long>(low, high) >> (selectors % 8 * 8 & 63);
        result |= T((selectors & 8 ? byte >> 7 : byte) & 0xff) << (8 * i & 31);
    }
    return result;
}
template <class T> __device__ T lop3_(T a, T b, T c, unsigned table) {
    T result = 0;
    for (unsigned row = 0; row < 8; row++) {
        if (table >> row % 8 & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
}
template <class A, class B> __device__ unsigned dp4a_(A a, B b, unsigned sum) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
        sum += int(A(unsigned(a) << shift % 32) >> 24) * int(B(unsigned(b) << shift % 32) >> 24);
    }
    return sum;
}

template <class, class A, class B> __device__ unsigned vabsdiff4_add_(A a, B b, unsigned sum) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
        sum = sad_<int>(A(unsigned(a) << shift % 32) >> 24, B(unsigned(b) << shift % 32) >> 24, sum);
    }
    return sum;
}

__ptx(selp_(T a, T b, bool first), first ? a : b)
#define __ptx_comparison(name, ...)                                                     \
    __ptx(setp_##name##_(T a, T b), bool(__VA_ARGS__))                                  \
    __ptx(setp_##name##_and_(T a, T b, bool other), (__VA_ARGS__) && other)             \
    __ptx(setp_##name##_or_(T a, T b, bool other), (__VA_ARGS__) || other)
__ptx_comparison(eq, a == b) __ptx_comparison(ne, a < b || a > b)
__ptx_comparison(lt, a < b) __ptx_comparison(le, a <= b) __ptx_comparison(gt, a > b) __ptx_comparison(ge, a >= b)
__ptx_comparison(lo, a < b) __ptx_comparison(ls, a <= b) __ptx_comparison(hi, a > b) __ptx_comparison(hs, a >= b)
__ptx_comparison(equ, !(a < b || a > b)) __ptx_comparison(neu, a != b)
__ptx_comparison(ltu, !(a >= b)) __ptx_comparison(leu, !(a > b)) __ptx_comparison(gtu, !(a <= b)) __ptx_comparison(geu, !(a < b))
__ptx_comparison(nan, a != a || b != b) __ptx_comparison(num, a == a && b == b)

template <class To, class From> __device__ To saturated(From) __opencl("convert_$R_sat($0)");
template <class To, class From> __device__ To cvt_(From a) { return To(a); }
template <class To, class From> __device__ To cvt_sat_(From a) {
    if constexpr (is_float<To>) return To(float_min<From>(float_max<From>(a, 0), 1));
    else return a == a ? saturated<To>(a) : 0;
}
#define __ptx_rounding(mode, whole, suffix)                                                         \
    __ptx_opencl(whole##_of(T), #whole)                                                             \
    template <class To, class From> __device__ To cvt_##mode##i_(From a) {                          \
        if constexpr (is_float<To>) return whole##_of(a);                                           \
        else return cvt_sat_<To, From>(whole##_of(a));                                              \
    }                                                                                               \
    template <class To, class From> __device__ To cvt_##mode##i_sat_(From a) { return cvt_sat_<To, From>(whole##_of(a)); } \
    template <class To, class From> __device__ To cvt_##mode##_(From) __opencl("convert_$R_" #suffix "($0)");
__ptx_rounding(rn, rint, rte)
__ptx_rounding(rz, trunc, rtz)
__ptx_rounding(rm, floor, rtn)
__ptx_rounding(rp, ceil, rtp)

template <class T> __device__ void narrow_to_half(T, unsigned short *) __opencl_effect("vstore_half_rte($0, 0, ($S1 half *)$1)");
template <class T> __device__ unsigned short cvt_f16_(T a) {
    unsigned short bits;
    narrow_to_half(a, &bits);
    return bits;
}
template <class T> __device__ T cvt_from_f16_(unsigned short bits) { return widen_half(&bits); }

#define __ptx_register(name, value) __device__ inline unsigned register_##name() { return value; }
#define __ptx_registers(name, vector) \
    __ptx_register(name##_x, vector.x) __ptx_register(name##_y, vector.y) __ptx_register(name##_z, vector.z)
__ptx_registers(tid, threadIdx) __ptx_registers(ntid, blockDim)
__ptx_registers(ctaid, blockIdx) __ptx_registers(nctaid, gridDim)
__ptx_register(laneid, lane()) __ptx_register(warpid, thread_rank() / 32) __ptx_register(WARP_SZ, 32)
__ptx_register(lanemask_eq, 1u << lane() % 32)
__ptx_register(lanemask_lt, register_lanemask_eq() - 1) __ptx_register(lanemask_ge, ~register_lanemask_lt())
__ptx_register(lanemask_le, 2 * register_lanemask_eq() - 1) __ptx_register(lanemask_gt, ~register_lanemask_le())

// The last operand but one packs the bound of the source lane and the mask of its segment.
template <class T> __device__ T shuffle(T a, int source, bool is_up, unsigned packed, unsigned members) {
    int segment = packed >> 8 & 31, bound = (lane() & segment) | (packed & 31 & ~segment);
    return read_lane(members, a, (is_up ? source >= bound : source <= bound) ? source : lane());
}
__ptx(shfl_sync_up_(T a, unsigned b, unsigned c, unsigned members), shuffle(a, lane() - b % 32, true, c, members))
__ptx(shfl_sync_down_(T a, unsigned b, unsigned c, unsigned members), shuffle(a, lane() + b % 32, false, c, members))
__ptx(shfl_sync_bfly_(T a, unsigned b, unsigned c, unsigned members), shuffle(a, lane() ^ b % 32, false, c, members))
__ptx(shfl_sync_idx_(T a, unsigned b, unsigned c, unsigned members), shuffle(a, (lane() & c >> 8) | (b % 32 & ~(c >> 8)), false, c, members))
__ptx(vote_sync_ballot_(bool vote, unsigned members), __ballot_sync(members, vote))
__ptx(vote_sync_any_(bool vote, unsigned members), __any_sync(members, vote))
__ptx(vote_sync_all_(bool vote, unsigned members), __all_sync(members, vote))
__ptx(activemask_(), __activemask())

__device__ inline void bar_sync_(int) { __syncthreads(); }
__device__ inline void bar_warp_sync_(unsigned members) { __syncwarp(members); }
__device__ inline void membar_cta_() { __threadfence_block(); }
__device__ inline void membar_gl_() { __threadfence(); }
__device__ inline void prefetch_L1_(const void *) {}
__device__ inline void prefetch_L2_(const void *) {}
__device__ inline void trap_() { stop(2); }
__device__ inline void exit_() { exit_thread(); }

}  // namespace __ultima::ptx
