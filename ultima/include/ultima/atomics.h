// Atomic operations. OpenCL has one scope, which serves for `_block` and `_system` too.
#pragma once

#define __ultima_scopes(define, name, ...) \
    define(name, __VA_ARGS__) define(name##_block, __VA_ARGS__) define(name##_system, __VA_ARGS__)
#define __ultima_atomic32(name, T, operation) __device__ T name(T *, T) __opencl_atomic("atomic_" operation);
#define __ultima_atomic64(name, T, operation, set) \
    __device__ T name(T *, T) __opencl_atomic("atom_" operation) __opencl_extension("cl_khr_int64_" set "_atomics");
#define __ultima_atomic(name, operation, set)                                              \
    __ultima_atomic32(name, int, operation) __ultima_atomic32(name, unsigned, operation)   \
    __ultima_atomic64(name, unsigned long long, operation, set)
#define __ultima_atomic_signed(name, operation) \
    __ultima_atomic(name, operation, "extended") __ultima_atomic64(name, long long, operation, "extended")
#define __ultima_atomic_cas(name, unused)                                                                    \
    __device__ int name(int *, int, int) __opencl_atomic("atomic_cmpxchg");                                  \
    __device__ unsigned name(unsigned *, unsigned, unsigned) __opencl_atomic("atomic_cmpxchg");              \
    __device__ unsigned long long name(unsigned long long *, unsigned long long, unsigned long long)         \
        __opencl_atomic("atom_cmpxchg") __opencl_extension("cl_khr_int64_base_atomics");

__ultima_scopes(__ultima_atomic, atomicAdd, "add", "base")
__ultima_scopes(__ultima_atomic, atomicSub, "sub", "base")
__ultima_scopes(__ultima_atomic, atomicExch, "xchg", "base")
__ultima_scopes(__ultima_atomic32, atomicExch, float, "xchg")
__ultima_scopes(__ultima_atomic_signed, atomicMin, "min")
__ultima_scopes(__ultima_atomic_signed, atomicMax, "max")
__ultima_scopes(__ultima_atomic_signed, atomicAnd, "and")
__ultima_scopes(__ultima_atomic_signed, atomicOr, "or")
__ultima_scopes(__ultima_atomic_signed, atomicXor, "xor")
__ultima_scopes(__ultima_atomic_cas, atomicCAS, )

namespace __ultima {

__device__ unsigned to_bits(unsigned) __opencl("($0)");
__device__ unsigned to_bits(float) __opencl("as_uint");
__device__ unsigned long long to_bits(double) __opencl("as_ulong");
template <class T, class Bits> __device__ T from_bits(Bits) __opencl("as_$R($0)");
__device__ bool is_upper_half(const unsigned short *) __opencl("(bool)((size_t)$0 & 2)");

}  // namespace __ultima

// Defines `T name(T *, T value)`, which replaces `old` by the expression and returns `old`.
// It starts from a guess, since a plain read would race with the other threads' updates.
#define __ultima_atomic_loop(name, T, expression)                                                \
    __device__ inline T name(T *address, T value) {                                              \
        decltype(__ultima::to_bits(value)) seen = 0;                                             \
        while (true) {                                                                           \
            auto expected = seen;                                                                \
            T old = __ultima::from_bits<T>(expected);                                            \
            seen = atomicCAS((decltype(seen) *)address, expected, __ultima::to_bits(T(expression))); \
            if (seen == expected) return old;                                                    \
        }                                                                                        \
    }

// The same for the bits of a 16-bit value, through the word that holds it.
#define __ultima_atomic_loop16(address, expression)                                              \
    bool is_upper = __ultima::is_upper_half(address);                                            \
    unsigned *word = (unsigned *)(address - is_upper), shift = is_upper ? 16 : 0, seen = 0;      \
    while (true) {                                                                               \
        unsigned expected = seen;                                                                \
        unsigned short old = expected >> (shift & 16), changed = old ^ (expression);             \
        seen = atomicCAS(word, expected, expected ^ (unsigned)changed << (shift & 16));          \
        if (seen == expected) return old;                                                        \
    }

__device__ inline unsigned short atomicCAS(unsigned short *address, unsigned short compare, unsigned short value) {
    __ultima_atomic_loop16(address, old == compare ? value : old)
}

__ultima_atomic_loop(atomicInc, unsigned, old >= value ? 0 : old + 1)
__ultima_atomic_loop(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
#if defined(__ULTIMA_NVIDIA__)
// The length of the address space's name picks the instruction while compiling.
#define __ultima_ptx_add(space, type, reg) \
    "__asm__ volatile(\"atom." space ".add." type " %0, [%1], %2;\" : \"=" reg "\"(__r) : \"l\"((ulong)$0), \"" reg "\"($1) : \"memory\");"
#define __ultima_native_add(T, type, reg)                                                   \
    __device__ T atomicAdd(T *, T) __opencl_atomic(                                         \
        "({ " #T " __r; if (sizeof(\"$S0\") == sizeof(\"__local\")) " __ultima_ptx_add("shared", type, reg) \
        " else " __ultima_ptx_add("global", type, reg) " __r; })");
__ultima_native_add(float, "f32", "f")
#ifdef __ULTIMA_NO_FP64__
__ultima_atomic_loop(atomicAdd, double, old + value)
#else
__ultima_native_add(double, "f64", "d")
#endif
#elif defined(__ULTIMA_FLOAT_ATOMICS__)
__device__ float atomicAdd(float *, float) __opencl_atomic(
    "atomic_fetch_add_explicit((volatile $S0 atomic_float *)$0, $1, memory_order_relaxed, memory_scope_device)");
__ultima_atomic_loop(atomicAdd, double, old + value)
#else
__ultima_atomic_loop(atomicAdd, float, old + value)
__ultima_atomic_loop(atomicAdd, double, old + value)
#endif

// Each component is atomic on its own, as in CUDA. Only recent GPUs have these, so a source may define them.
template <class = void> __device__ float2 atomicAdd(float2 *address, float2 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}

template <class = void> __device__ float4 atomicAdd(float4 *address, float4 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),
            atomicAdd(&address->w, value.w)};
}

#define __ultima_other_scopes(name)                                                                              \
    template <class T> __device__ T name##_block(T *address, __ultima::when<true, T> value) { return name(address, value); } \
    template <class T> __device__ T name##_system(T *address, __ultima::when<true, T> value) { return name(address, value); }
__ultima_other_scopes(atomicAdd) __ultima_other_scopes(atomicInc) __ultima_other_scopes(atomicDec)
