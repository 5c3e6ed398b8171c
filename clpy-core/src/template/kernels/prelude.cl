// What every template may use. GROUP is 1 on the CPU schedule, which has no barriers.

// The hint stops Intel's CPU driver from vectorising across work-items. That takes it seconds for
// kernels that already use vectors, and it has given wrong results for booleans.
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1), vec_type_hint(uint16))) void
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

// An array that may start inside its buffer. The kernel adds the offset to the pointer.
#define VIEW(Type, name) global const Type* name, long name##_offset

// OpenCL's own `prefetch` does nothing on the CPU drivers. Those that make machine code have this.
#if GROUP == 1 && (defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint))
#define PREFETCH(pointer) __builtin_prefetch((const void*)(size_t)(pointer))
#else
#define PREFETCH(pointer)
#endif

#define ITEM ((int)get_local_id(0))

// Shares tasks among work-items: a stretch each on a CPU, and in turn on a GPU.
#if GROUP == 1
#define FOR_EACH(task, count)                                                    \
    for (long share_ = pieces_of(count, get_global_size(0)),                     \
              task = get_global_id(0) * share_, end_ = min(task + share_, (long)(count)); \
         task < end_; task++)
#define SYNC()
#else
#define FOR_EACH(task, count) \
    for (long task = get_global_id(0); task < (count); task += get_global_size(0))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#endif

INLINE long pieces_of(long length, long piece) { return (length + piece - 1) / piece; }

// Spares a slow division in the common case.
INLINE long quotient(long dividend, long divisor) {
    return divisor == 1 ? dividend : (long)((ulong)dividend / (ulong)divisor);
}

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b
