// Vector types, with CUDA's layout.
#pragma once

#define __ultima_vectors(name, T)                                                                      \
    struct name##1 { T x; };                                                                           \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                               \
    struct name##3 { T x, y, z; };                                                                     \
    struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                    \
    constexpr name##1 make_##name##1(T x) { return {x}; }                                              \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                      \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                              \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__ultima_vectors(char, signed char) __ultima_vectors(uchar, unsigned char)
__ultima_vectors(short, short) __ultima_vectors(ushort, unsigned short)
__ultima_vectors(int, int) __ultima_vectors(uint, unsigned)
__ultima_vectors(long, long) __ultima_vectors(ulong, unsigned long)
__ultima_vectors(longlong, long long) __ultima_vectors(ulonglong, unsigned long long)
__ultima_vectors(float, float) __ultima_vectors(double, double)

struct dim3 {
    unsigned x, y, z;
    __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __host__ __device__ constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
