// Integers of known width.
// Also: cstdint cuda/std/cstdint inttypes.h cinttypes
#pragma once
#include <stddef.h>

#define __ultima_integers(name, T)                      \
    typedef signed T name##_t;                          \
    typedef unsigned T u##name##_t;                     \
    namespace __ultima_std { using ::name##_t, ::u##name##_t; }
#define __ultima_width(bits, T) \
    __ultima_integers(int##bits, T) __ultima_integers(int_least##bits, T) __ultima_integers(int_fast##bits, T)

__ultima_width(8, char) __ultima_width(16, short) __ultima_width(32, int)
// Sources for NVRTC often declare these themselves, as its own headers do.
#ifdef __CUDACC_RTC__
__ultima_width(64, long long) __ultima_integers(intptr, long long) __ultima_integers(intmax, long long)
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#else
__ultima_width(64, long) __ultima_integers(intptr, long) __ultima_integers(intmax, long)
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#endif

#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value
#define UINT8_C(value) value
#define UINT16_C(value) value
#define UINT32_C(value) value##U
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX __INT_MAX__
#define UINT32_MAX 0xffffffffU
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX INT64_C(0x7fffffffffffffff)
#define UINT64_MAX UINT64_C(0xffffffffffffffff)
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define PTRDIFF_MAX __LONG_MAX__
#define SIZE_MAX __SIZE_MAX__
