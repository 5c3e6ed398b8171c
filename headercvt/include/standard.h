/* What a compiler's own headers declare. Each of them is this file, since libclang has none. */
#ifndef __HEADERCVT_STANDARD_H
#define __HEADERCVT_STANDARD_H

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __WCHAR_TYPE__ wchar_t;
typedef __builtin_va_list va_list, __gnuc_va_list;
#define NULL ((void*)0)
#define offsetof(type, member) __builtin_offsetof(type, member)

#define __HEADERCVT_INTEGERS(name, NAME) \
    typedef __INT##NAME##_TYPE__ int##name##_t; \
    typedef __UINT##NAME##_TYPE__ uint##name##_t;
__HEADERCVT_INTEGERS(8, 8)
__HEADERCVT_INTEGERS(16, 16)
__HEADERCVT_INTEGERS(32, 32)
__HEADERCVT_INTEGERS(64, 64)
__HEADERCVT_INTEGERS(_least8, _LEAST8)
__HEADERCVT_INTEGERS(_least16, _LEAST16)
__HEADERCVT_INTEGERS(_least32, _LEAST32)
__HEADERCVT_INTEGERS(_least64, _LEAST64)
__HEADERCVT_INTEGERS(ptr, PTR)
__HEADERCVT_INTEGERS(max, MAX)

#define INT8_MAX __INT8_MAX__
#define INT16_MAX __INT16_MAX__
#define INT32_MAX __INT32_MAX__
#define INT64_MAX __INT64_MAX__
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX __UINT8_MAX__
#define UINT16_MAX __UINT16_MAX__
#define UINT32_MAX __UINT32_MAX__
#define UINT64_MAX __UINT64_MAX__
#define SIZE_MAX __SIZE_MAX__
#define INT32_C(value) (value)
#define UINT32_C(value) (value##U)
#define INT64_C(value) (value##LL)
#define UINT64_C(value) (value##ULL)

#define CHAR_BIT __CHAR_BIT__
#define SHRT_MAX __SHRT_MAX__
#define INT_MAX __INT_MAX__
#define LONG_MAX __LONG_MAX__
#define LLONG_MAX __LONG_LONG_MAX__
#define SHRT_MIN (-SHRT_MAX - 1)
#define INT_MIN (-INT_MAX - 1)
#define LONG_MIN (-LONG_MAX - 1)
#define LLONG_MIN (-LLONG_MAX - 1)
#define UCHAR_MAX 255
#define USHRT_MAX (2 * SHRT_MAX + 1)
#define UINT_MAX (~0U)
#define ULONG_MAX (~0UL)
#define ULLONG_MAX (~0ULL)

#define FLT_EPSILON __FLT_EPSILON__
#define FLT_MIN __FLT_MIN__
#define FLT_MAX __FLT_MAX__
#define DBL_EPSILON __DBL_EPSILON__
#define DBL_MIN __DBL_MIN__
#define DBL_MAX __DBL_MAX__

#endif
