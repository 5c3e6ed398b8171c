// Intrinsics on the four bytes or the two halves of a word, such as `__vaddus4` and `__dp4a`.
// On demand: __v __dp
#pragma once

// An expression on the two words as OpenCL vectors of the type `T`.
#define __ultima_simd2(name, T, before, between, after) \
    __device__ unsigned name(unsigned, unsigned) __opencl("as_uint(" before "as_" T "($0)" between "as_" T "($1)" after ")");
#define __ultima_simd_call(name, T, function) __ultima_simd2(name, T, function "(", ", ", ")")
// A comparison of vectors gives lanes of ones.
#define __ultima_simd_compare(name, n, T, op, ones)         \
    __ultima_simd2(__vcmp##name##n, T, "", " " op " ", "")  \
    __device__ inline unsigned __vset##name##n(unsigned a, unsigned b) { return __vcmp##name##n(a, b) & ones; }

// Those that exist for both signs. `sign` is the letter that says which.
#define __ultima_simd_signs(sign, n, T, ones)                                                                     \
    __ultima_simd_call(__vadd##sign##s##n, T, "add_sat") __ultima_simd_call(__vsub##sign##s##n, T, "sub_sat")     \
    __ultima_simd_call(__vmin##sign##n, T, "min") __ultima_simd_call(__vmax##sign##n, T, "max")                   \
    __ultima_simd_compare(lt##sign, n, T, "<", ones) __ultima_simd_compare(le##sign, n, T, "<=", ones)            \
    __ultima_simd_compare(gt##sign, n, T, ">", ones) __ultima_simd_compare(ge##sign, n, T, ">=", ones)            \
    __device__ inline unsigned __vabsdiff##sign##n(unsigned a, unsigned b) {                                      \
        return __vsub##n(__vmax##sign##n(a, b), __vmin##sign##n(a, b));                                           \
    }                                                                                                             \
    __device__ inline unsigned __vsad##sign##n(unsigned a, unsigned b) { return __ultima::sum##n(__vabsdiff##sign##n(a, b)); }

#define __ultima_simd(n, T, ones)                                                                                 \
    __ultima_simd2(__vadd##n, "u" T, "", " + ", "") __ultima_simd2(__vsub##n, "u" T, "", " - ", "")               \
    __ultima_simd_call(__vavgu##n, "u" T, "rhadd") __ultima_simd_call(__vhaddu##n, "u" T, "hadd")                 \
    __ultima_simd_compare(eq, n, T, "==", ones) __ultima_simd_compare(ne, n, T, "!=", ones)                       \
    __ultima_simd_signs(s, n, T, ones) __ultima_simd_signs(u, n, "u" T, ones)                                     \
    __device__ inline unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); }                                  \
    __device__ inline unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); }                              \
    __device__ inline unsigned __vabs##n(unsigned a) { return __vabsdiffs##n(a, 0); }                             \
    __device__ inline unsigned __vabsss##n(unsigned a) { return __vmaxs##n(a, __vnegss##n(a)); }                  \
    /* Halves are rounded away from zero. */                                                                      \
    __device__ unsigned __vavgs##n(unsigned, unsigned) __opencl(                                                  \
        "as_uint(select(rhadd(as_" T "($0), as_" T "($1)), hadd(as_" T "($0), as_" T "($1)), hadd(as_" T "($0), as_" T "($1))))");

namespace __ultima {

__device__ inline unsigned sum2(unsigned x) { return (x & 0xffff) + (x >> 16); }
__device__ inline unsigned sum4(unsigned x) { return sum2((x & 0x00ff00ff) + (x >> 8 & 0x00ff00ff)); }

// A lane of a word, which is extended as the word's own type is.
template <int bits, class T> __device__ T lane(T word, int index) { return T(unsigned(word) << ((32 - bits * (index + 1)) & 31)) >> (32 - bits); }

// The lanes of `a`, which have this many bits, times the bytes of `b` from `first` on.
template <int bits, class T> __device__ T dot(T a, T b, int first, T c) {
    unsigned sum = c;
    for (int i = 0; i < 32 / bits; i++) sum += lane<bits>(a, i) * lane<8>(b, first + i);
    return sum;
}

}  // namespace __ultima

__ultima_simd(2, "short2", 0x00010001) __ultima_simd(4, "char4", 0x01010101)

#define __ultima_dot(name, bits, first, T, A, B)                                                    \
    __device__ inline T name(T a, T b, T c) { return __ultima::dot<bits>(a, b, first, c); }         \
    __device__ inline T name(A a, B b, T c) { return name(*(T *)&a, *(T *)&b, c); }
#define __ultima_dots(T, Shorts, Bytes)              \
    __ultima_dot(__dp4a, 8, 0, T, Bytes, Bytes)      \
    __ultima_dot(__dp2a_lo, 16, 0, T, Shorts, Bytes) __ultima_dot(__dp2a_hi, 16, 2, T, Shorts, Bytes)
__ultima_dots(int, short2, char4) __ultima_dots(unsigned, ushort2, uchar4)

// The instructions for dynamic programming, for one type and one of minimum and maximum.
#define __ultima_dpx(name, type, T, extreme, add)                                                             \
    __device__ inline T __vi##name##3_##type(T a, T b, T c) { return extreme(extreme(a, b), c); }             \
    __device__ inline T __viadd##name##_##type(T a, T b, T c) { return extreme(T(add(a, b)), c); }
// `_relu` clamps the result at zero.
#define __ultima_dpx_signed(name, type, T, extreme, add, larger)                                                          \
    __ultima_dpx(name, type, T, extreme, add)                                                                             \
    __device__ inline T __vi##name##_##type##_relu(T a, T b) { return larger(extreme(a, b), 0); }                         \
    __device__ inline T __vi##name##3_##type##_relu(T a, T b, T c) { return larger(__vi##name##3_##type(a, b, c), 0); }   \
    __device__ inline T __viadd##name##_##type##_relu(T a, T b, T c) { return larger(__viadd##name##_##type(a, b, c), 0); }
// These also say whether the result is `a`.
#define __ultima_dpx_which(name, sign, T)                                                                    \
    __device__ inline T __vib##name##_##sign##32(T a, T b, bool *is_a) { return *is_a = name(a, b) == a, name(a, b); } \
    __device__ inline unsigned __vib##name##_##sign##16x2(unsigned a, unsigned b, bool *high_is_a, bool *low_is_a) {   \
        unsigned result = __v##name##sign##2(a, b);                                                          \
        *high_is_a = (result ^ a) >> 16 == 0, *low_is_a = (result ^ a) << 16 == 0;                           \
        return result;                                                                                       \
    }
#define __ultima_wrapping_add(a, b) unsigned(a) + unsigned(b)
#define __ultima_dpx_all(name)                                                     \
    __ultima_dpx_signed(name, s32, int, name, __ultima_wrapping_add, max)          \
    __ultima_dpx_signed(name, s16x2, unsigned, __v##name##s2, __vadd2, __vmaxs2)   \
    __ultima_dpx(name, u32, unsigned, name, __ultima_wrapping_add)                 \
    __ultima_dpx(name, u16x2, unsigned, __v##name##u2, __vadd2)                    \
    __ultima_dpx_which(name, s, int) __ultima_dpx_which(name, u, unsigned)
__ultima_dpx_all(min) __ultima_dpx_all(max)
