// What the language itself needs at run time. The translator calls those in `__ultima` by name.
#pragma once

extern "C" __host__ __device__ int printf(const char *format, ...) __ultima_annotate("printf");

#define __ultima_no_heap __ultima_refuse("a kernel cannot allocate memory", "pass a buffer that the host allocates")
extern "C" __host__ __device__ void *malloc(size_t size) __ultima_no_heap;
extern "C" __host__ __device__ void free(void *pointer) __ultima_no_heap;

namespace __ultima {

// Why a thread stopped: 1 for a failed assertion, 2 for a trap.
__device__ unsigned status __ultima_annotate("status");
__device__ void exit_thread() __ultima_annotate("exit");

__device__ inline void stop(unsigned reason) {
    status = reason;
    exit_thread();
}

__device__ inline void trap() { stop(2); }

// So that `assert` also compiles in host code.
__host__ void stop(unsigned reason);
__host__ unsigned block_rank();
__host__ unsigned thread_rank();

__device__ unsigned word_of(float) __opencl("as_uint");
__device__ float float_of(unsigned) __opencl("as_float");
__device__ float widen_half(const unsigned short *) __opencl("vload_half(0, (const $S0 half *)$0)");

__device__ inline void print_text(const char *text) {
    while (*text) printf("%c", *text++);
}

// A GPU shifts every bit out when the count is too large.
__device__ inline int shift_left(int x, unsigned n) { return n < 32 ? x << (n & 31) : 0; }
__device__ inline unsigned shift_left(unsigned x, unsigned n) { return n < 32 ? x << (n & 31) : 0; }
__device__ inline long shift_left(long x, unsigned n) { return n < 64 ? x << (n & 63) : 0; }
__device__ inline unsigned long shift_left(unsigned long x, unsigned n) { return n < 64 ? x << (n & 63) : 0; }
__device__ inline int shift_right(int x, unsigned n) { return n < 32 ? x >> (n & 31) : x >> 31; }
__device__ inline unsigned shift_right(unsigned x, unsigned n) { return n < 32 ? x >> (n & 31) : 0; }
__device__ inline long shift_right(long x, unsigned n) { return n < 64 ? x >> (n & 63) : x >> 63; }
__device__ inline unsigned long shift_right(unsigned long x, unsigned n) { return n < 64 ? x >> (n & 63) : 0; }

// OpenCL C has no bit-fields.
__device__ inline unsigned long load_bits(const unsigned char *bytes, int offset, int width, bool is_signed) {
    unsigned long value = bytes[offset / 8] >> (offset & 7);
    for (int done = 8 - (offset & 7); done < width; done += 8) {
        value |= (unsigned long)bytes[(offset + done) / 8] << (done & 63);
    }
    value <<= (64 - width) & 63;
    return is_signed ? (long)value >> ((64 - width) & 63) : value >> ((64 - width) & 63);
}

__device__ inline void store_bits(unsigned char *bytes, int offset, int width, unsigned long value) {
    for (int done = 0; done < width;) {
        int first = (offset + done) & 7;
        int count = width - done < 8 - first ? width - done : 8 - first;
        unsigned mask = ((1u << (count & 15)) - 1) << (first & 7);
        unsigned bits = unsigned(value >> (done & 63)) << (first & 7);
        bytes[(offset + done) / 8] = (bytes[(offset + done) / 8] & ~mask) | (bits & mask);
        done += count;
    }
}

__device__ inline void *memcpy(void *target, const void *source, size_t size) {
    for (size_t i = 0; i < size; i++) ((char *)target)[i] = ((const char *)source)[i];
    return target;
}

__device__ inline void *memset(void *target, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) ((char *)target)[i] = byte;
    return target;
}

}  // namespace __ultima

using __ultima::memcpy;
using __ultima::memset;
__host__ void *memcpy(void *target, const void *source, size_t size);
__host__ void *memset(void *target, int byte, size_t size);

__device__ inline void __trap() { __ultima::stop(2); }

#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition)                                                                           \
    ((condition) ? (void)0                                                                          \
                 : (printf("%s:%d: block %u, thread %u: assertion `%s` failed\n", __FILE_NAME__,    \
                           __LINE__, __ultima::block_rank(), __ultima::thread_rank(), #condition),  \
                    __ultima::stop(1)))
#endif
