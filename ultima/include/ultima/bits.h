// Bit casts, integer intrinsics, and loads and stores with cache hints.
#pragma once
#pragma clang force_cuda_host_device begin

int __float_as_int(float) __opencl("as_int");
unsigned __float_as_uint(float) __opencl("as_uint");
float __int_as_float(int) __opencl("as_float");
float __uint_as_float(unsigned) __opencl("as_float");
long long __double_as_longlong(double) __opencl("as_long");
double __longlong_as_double(long long) __opencl("as_double");
int __double2hiint(double) __opencl("(int)(as_long($0) >> 32)");
int __double2loint(double) __opencl("(int)as_long($0)");
double __hiloint2double(int, int) __opencl("as_double(upsample($0, (uint)$1))");

int __popc(unsigned) __opencl("(int)popcount($0)");
int __popcll(unsigned long long) __opencl("(int)popcount($0)");
int __clz(int) __opencl("clz");
int __clzll(long long) __opencl("(int)clz($0)");
int __ffs(int) __opencl("(32 - (int)clz((uint)$0 & -(uint)$0))");
int __ffsll(long long) __opencl("(64 - (int)clz((ulong)$0 & -(ulong)$0))");
int __mulhi(int, int) __opencl("mul_hi");
unsigned __umulhi(unsigned, unsigned) __opencl("mul_hi");
long long __mul64hi(long long, long long) __opencl("mul_hi");
unsigned long long __umul64hi(unsigned long long, unsigned long long) __opencl("mul_hi");
// OpenCL's `mul24` is undefined where CUDA ignores the top bits.
int __mul24(int, int) __opencl("(int)((uint)((int)((uint)$0 << 8) >> 8) * (uint)((int)((uint)$1 << 8) >> 8))");
unsigned __umul24(unsigned, unsigned) __opencl("(($0 & 0xffffff) * ($1 & 0xffffff))");
int __hadd(int, int) __opencl("hadd");
int __rhadd(int, int) __opencl("rhadd");
unsigned __uhadd(unsigned, unsigned) __opencl("hadd");
unsigned __urhadd(unsigned, unsigned) __opencl("rhadd");
unsigned __sad(int, int, unsigned) __opencl("((uint)max($0, $1) - (uint)min($0, $1) + $2)");
unsigned __usad(unsigned, unsigned, unsigned) __opencl("(max($0, $1) - min($0, $1) + $2)");
unsigned __funnelshift_l(unsigned, unsigned, unsigned) __opencl("(uint)(upsample($1, $0) << ($2 & 31) >> 32)");
unsigned __funnelshift_lc(unsigned, unsigned, unsigned) __opencl("(uint)(upsample($1, $0) << min($2, 32u) >> 32)");
unsigned __funnelshift_r(unsigned, unsigned, unsigned) __opencl("(uint)(upsample($1, $0) >> ($2 & 31))");
unsigned __funnelshift_rc(unsigned, unsigned, unsigned) __opencl("(uint)(upsample($1, $0) >> min($2, 32u))");

inline unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

inline unsigned long long __brevll(unsigned long long x) {
    return (unsigned long long)__brev(x) << 32 | __brev(x >> 32);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned result = 0;
    for (int i = 12; i >= 0; i -= 4) result = result << 8 | (bytes >> ((selector >> (i & 31)) * 8 & 56) & 0xff);
    return result;
}

// The position of the `offset`-th set bit, counting up or down from `base`.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) return mask >> base & 1 ? base : ~0u;
    int step = offset > 0 ? 1 : -1;
    for (unsigned bit = base; bit < 32; bit += step) {
        if (mask >> bit & 1) offset -= step;
        if (offset == 0) return bit;
    }
    return ~0u;
}

// The hints that skip a cache are used to see other blocks' stores, so those loads must be made.
#define __ultima_load(name) template <class T> T name(const T *address) { return *address; }
#define __ultima_fresh_load(name)                                  \
    template <class T> T name(const T *address) {                  \
        if constexpr (__is_arithmetic(T)) return *(const volatile T *)address; \
        else return __ultima::load_fence(), *address;              \
    }
#define __ultima_store(name) template <class T> void name(T *address, __ultima::when<true, T> value) { *address = value; }
namespace __ultima {
void load_fence() __opencl_effect("read_mem_fence(CLK_GLOBAL_MEM_FENCE)");
}
__ultima_load(__ldg) __ultima_load(__ldca) __ultima_load(__ldcs) __ultima_load(__ldlu)
__ultima_fresh_load(__ldcg) __ultima_fresh_load(__ldcv)
__ultima_store(__stwb) __ultima_store(__stcg) __ultima_store(__stcs) __ultima_store(__stwt)

#pragma clang force_cuda_host_device end
