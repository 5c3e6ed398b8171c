// CuPy's 16-bit floats. They only store: arithmetic converts them to float, and gives a float.
#pragma once

namespace __ultima {

// The neighbour of a 16-bit float on the side of `toward`.
template <class T> __host__ __device__ T next16(T x, T toward) {
    float from = x, to = toward;
    if (isnan(from) || isnan(to)) return from + to;
    if (from == to) return x;
    if (from == 0) return T::from_bits(to < 0 ? 0x8001 : 1);
    return T::from_bits(x.to_bits() + ((from < to) == (from > 0) ? 1 : -1));
}

}  // namespace __ultima

#define __ultima_storage_update(Name, op) \
    template <class T> __host__ __device__ Name &operator op##=(const T &other) { return *this = float(*this) op other; }
#define __ultima_storage_test(name, result) __host__ __device__ int name() const { return result; }
#define __ultima_storage_functions(Name, test, extreme)                        \
    __host__ __device__ inline int test(Name x) { return x.test(); }           \
    __host__ __device__ inline Name extreme(Name x, Name y) { return extreme(float(x), float(y)); }

#define __ultima_storage_float(Name, Stored, from_stored)                                                     \
    class Name {                                                                                              \
        Stored data;                                                                                          \
                                                                                                              \
    public:                                                                                                   \
        Name() = default;                                                                                     \
        __host__ __device__ Name(float x) : data(x) {}                                                        \
        from_stored __host__ __device__ Name(Stored x) : data(x) {}                                           \
        explicit __host__ __device__ Name(Stored##_raw x) : data(x) {}                                        \
        template <class T, __ultima::when<__is_arithmetic(T)> = 0>                                            \
        explicit __host__ __device__ Name(T x) : data(x) {}                                                   \
        template <class T, class = decltype(T::from_bits(0))>                                                 \
        explicit __host__ __device__ Name(T x) : data(float(x)) {}                                            \
        __host__ __device__ operator float() const { return float(data); }                                    \
        template <class T, __ultima::when<!__is_same(T, Name)> = 0>                                           \
        __host__ __device__ Name &operator=(const T &other) { return *this = Name(other); }                   \
        __ultima_storage_update(Name, +) __ultima_storage_update(Name, -)                                     \
        __ultima_storage_update(Name, *) __ultima_storage_update(Name, /)                                     \
        __host__ __device__ unsigned short to_bits() const { return data.__x; }                               \
        __host__ __device__ static Name from_bits(unsigned short bits) { return Name(Stored##_raw{bits}); }   \
        __ultima_storage_test(iszero, (data.__x & 0x7fff) == 0)                                               \
        __ultima_storage_test(signbit, data.__x >> 15)                                                        \
        __ultima_storage_test(isnan, ::isnan(float(data)))                                                    \
        __ultima_storage_test(isinf, ::isinf(float(data)))                                                    \
        __ultima_storage_test(isfinite, ::isfinite(float(data)))                                              \
    };                                                                                                        \
    __ultima_storage_functions(Name, isnan, min) __ultima_storage_functions(Name, isinf, max)                 \
    __ultima_storage_functions(Name, isfinite, fmin) __ultima_storage_functions(Name, signbit, fmax)          \
    __host__ __device__ inline int iszero(Name x) { return x.iszero(); }                                      \
    __host__ __device__ inline Name nextafter(Name x, Name y) { return __ultima::next16(x, y); }              \
    __host__ __device__ inline Name copysign(Name x, Name y) {                                                \
        return Name::from_bits((x.to_bits() & 0x7fff) | (y.to_bits() & 0x8000));                              \
    }                                                                                                         \
    /* A template, so that a source's own overload is preferred. */                                           \
    template <class = void> __device__ Name atomicAdd(Name *address, Name value) {                            \
        return Name(atomicAdd((Stored *)address, Stored(Stored##_raw{value.to_bits()})));                     \
    }
