// Warp operations. A warp is 32 consecutive threads of a block on every device.
// On demand: __shfl __ballot __any __all __uni_ __match_ __reduce_ __syncwarp __activemask __syncthreads_
#pragma once

namespace __ultima {

__device__ inline unsigned lane() { return thread_rank() % 32; }

// Three primitives: `exchange` reads another lane's word, `ballot` gathers one bit from each lane
// in `members`, and `sync_warp` orders their memory accesses.
#ifdef __ULTIMA_NVIDIA__

__device__ unsigned exchange(unsigned members, unsigned word, unsigned source) __opencl_barrier(
    "({ uint __r; __asm__ volatile(\"shfl.sync.idx.b32 %0, %1, %2, 31, %3;\""
    " : \"=r\"(__r) : \"r\"($1), \"r\"($2), \"r\"($0)); __r; })");
__device__ unsigned ballot(unsigned members, bool vote) __opencl_barrier(
    "({ uint __r; __asm__ volatile(\"{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }\""
    " : \"=r\"(__r) : \"r\"((uint)$1), \"r\"($0)); __r; })");
__device__ void sync_warp(unsigned members)
    __opencl_barrier("({ __asm__ volatile(\"bar.warp.sync %0;\" : : \"r\"($0) : \"memory\"); })");
__device__ unsigned active_lanes()
    __opencl_barrier("({ uint __r; __asm__ volatile(\"activemask.b32 %0;\" : \"=r\"(__r)); __r; })");
__device__ int count_in_block(bool condition) __opencl_barrier(
    "({ int __r; __asm__ volatile(\"{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }\""
    " : \"=r\"(__r) : \"r\"((uint)$0) : \"memory\"); __r; })");

#else
#if defined(__ULTIMA_SUB_GROUPS__) && defined(__ULTIMA_BLOCK_X__) && __ULTIMA_BLOCK_X__ % 32 == 0

#define __ultima_sub_group(expression) __opencl_barrier(expression) __opencl_extension("cl_intel_subgroups")
__device__ unsigned sub_group_read(unsigned word, unsigned source) __ultima_sub_group("intel_sub_group_shuffle");
__device__ unsigned sub_group_sum(unsigned word) __ultima_sub_group("sub_group_reduce_add");
__device__ void sub_group_wait() __ultima_sub_group("sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");

__ultima_collective __device__ inline unsigned exchange(unsigned, unsigned word, unsigned source) {
    return sub_group_read(word, source);
}

__ultima_collective __device__ inline unsigned ballot(unsigned members, bool vote) {
    return sub_group_sum(unsigned(vote && is_active()) << (lane() & 31)) & members;
}

__ultima_collective __device__ inline void sync_warp(unsigned) { sub_group_wait(); }

#else

__ultima_collective __device__ inline unsigned exchange(unsigned, unsigned word, unsigned source) {
    __shared__ unsigned lane_words[__ULTIMA_MAX_THREADS__];
    unsigned rank = thread_rank(), other = rank / 32 * 32 + source;
    lane_words[rank] = word;
    local_barrier();
    word = other < block_threads() ? lane_words[other] : 0;
    local_barrier();
    return word;
}

__ultima_collective __device__ inline unsigned ballot(unsigned members, bool vote) {
    __shared__ unsigned char lane_votes[__ULTIMA_MAX_THREADS__];
    unsigned rank = thread_rank(), first = rank / 32 * 32, bits = 0;
    lane_votes[rank] = vote && is_active();
    local_barrier();
    for (unsigned i = 0; i < 32 && first + i < block_threads(); i++) bits |= lane_votes[first + i] << (i & 31);
    local_barrier();
    return bits & members;
}

__device__ void sync_warp(unsigned) __opencl_barrier("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");

#endif

__ultima_collective __device__ inline unsigned active_lanes() { return ballot(~0u, true); }

__ultima_collective __device__ inline int count_in_block(bool condition) {
    __shared__ unsigned char block_votes[__ULTIMA_MAX_THREADS__];
    __shared__ int block_count;
    block_votes[thread_rank()] = condition && is_active();
    __syncthreads();
    if (thread_rank() == 0) {
        int count = 0;
        for (unsigned i = 0; i < block_threads(); i++) count += block_votes[i];
        block_count = count;
    }
    local_barrier();
    return block_count;
}

#endif

// The value that the lane `source` passes, for any type that can be copied bytewise.
template <class T> __ultima_collective __device__ T read_lane(unsigned members, T value, unsigned source) {
    if constexpr (__is_same(T, float)) {
        return float_of(exchange(members, word_of(value), source));
    } else if constexpr (__is_integral(T) && sizeof(T) <= 4) {
        return T(exchange(members, value, source));
    } else {
        unsigned words[(sizeof(T) + 3) / 4] = {};
        memcpy(words, &value, sizeof(T));
        for (unsigned i = 0; i < sizeof words / 4; i++) words[i] = exchange(members, words[i], source);
        memcpy(&value, words, sizeof(T));
        return value;
    }
}

// Folds the values of the lanes in `members`, lowest lane first.
template <class T, class Fold>
__ultima_collective __device__ T fold_lanes(unsigned members, T value, unsigned among, Fold fold) {
    T result = value;
    for (unsigned source = 0; source < 32; source++) {
        T other = read_lane(members, value, source);
        unsigned bit = 1u << (source & 31);
        if (among & bit) result = among & (bit - 1) ? fold(result, other) : other;
    }
    return result;
}

}  // namespace __ultima

__device__ inline int __syncthreads_count(int predicate) { return __ultima::count_in_block(predicate); }
__device__ inline int __syncthreads_and(int predicate) { return __ultima::count_in_block(!predicate) == 0; }
__device__ inline int __syncthreads_or(int predicate) { return __ultima::count_in_block(predicate) != 0; }

__ultima_collective __device__ inline void __syncwarp(unsigned mask = ~0u) { __ultima::sync_warp(mask); }
__ultima_collective __device__ inline unsigned __activemask() { return __ultima::active_lanes(); }

__ultima_collective __device__ inline unsigned __ballot_sync(unsigned mask, int predicate) {
    return __ultima::ballot(mask, predicate);
}
__ultima_collective __device__ inline int __any_sync(unsigned mask, int predicate) {
    return __ultima::ballot(mask, predicate) != 0;
}
__ultima_collective __device__ inline int __all_sync(unsigned mask, int predicate) {
    return __ultima::ballot(mask, !predicate) == 0;
}
__ultima_collective __device__ inline int __uni_sync(unsigned mask, int predicate) {
    return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}

template <class T> __ultima_collective __device__ T __shfl_sync(unsigned mask, T value, int source, int width = 32) {
    return __ultima::read_lane(mask, value, (__ultima::lane() & -width | source & (width - 1)) % 32);
}
template <class T> __ultima_collective __device__ T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
    unsigned lane = __ultima::lane();
    return __ultima::read_lane(mask, value, (lane & (width - 1)) >= delta % 32 ? lane - delta % 32 : lane);
}
template <class T> __ultima_collective __device__ T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
    unsigned lane = __ultima::lane();
    return __ultima::read_lane(mask, value, (lane & (width - 1)) + delta % 32 < width ? lane + delta % 32 : lane);
}
// A lane may read from an earlier group of `width`, but not from a later one.
template <class T> __ultima_collective __device__ T __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32) {
    unsigned lane = __ultima::lane(), other = (lane ^ flip) % 32;
    return __ultima::read_lane(mask, value, other <= (lane | (width - 1)) ? other : lane);
}

template <class T> __ultima_collective __device__ unsigned __match_any_sync(unsigned mask, T value) {
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof(T));
    unsigned same = 0;
    for (unsigned source = 0; source < 32; source++) {
        same |= unsigned(__ultima::read_lane(mask, bits, source) == bits) << (source & 31);
    }
    return same & __ultima::ballot(mask, true);
}
template <class T> __device__ unsigned __match_all_sync(unsigned mask, T value, int *all_match) {
    *all_match = __match_any_sync(mask, value) == __ultima::ballot(mask, true);
    return *all_match ? mask : 0;
}

#define __ultima_warp_reduction(name, T, expression)                                                         \
    template <class = void> __device__ T __reduce_##name##_sync(unsigned mask, T value) {                    \
        return __ultima::fold_lanes(mask, value, __ultima::ballot(mask, true), [](T a, T b) { return expression; }); \
    }
__ultima_warp_reduction(add, int, a + b) __ultima_warp_reduction(add, unsigned, a + b)
__ultima_warp_reduction(min, int, a < b ? a : b) __ultima_warp_reduction(min, unsigned, a < b ? a : b)
__ultima_warp_reduction(max, int, a > b ? a : b) __ultima_warp_reduction(max, unsigned, a > b ? a : b)
__ultima_warp_reduction(and, unsigned, a & b) __ultima_warp_reduction(or, unsigned, a | b)
__ultima_warp_reduction(xor, unsigned, a ^ b)

// The forms from before CUDA 9.
template <class T> __device__ T __shfl(T value, int source, int width = 32) { return __shfl_sync(~0u, value, source, width); }
template <class T> __device__ T __shfl_up(T value, unsigned delta, int width = 32) { return __shfl_up_sync(~0u, value, delta, width); }
template <class T> __device__ T __shfl_down(T value, unsigned delta, int width = 32) { return __shfl_down_sync(~0u, value, delta, width); }
template <class T> __device__ T __shfl_xor(T value, int flip, int width = 32) { return __shfl_xor_sync(~0u, value, flip, width); }
__device__ inline unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
__device__ inline int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__device__ inline int __all(int predicate) { return __all_sync(__activemask(), predicate); }
