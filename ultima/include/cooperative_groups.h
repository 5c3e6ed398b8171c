// Cooperative groups within one block.
#pragma once

#include <stdint.h>
#include <type_traits>
#include <ultima/warp.h>

namespace __ultima {

__device__ unsigned count_bits(unsigned) __opencl("popcount");

__device__ inline unsigned lanes_below() { return (1u << (lane() & 31)) - 1; }

// The lanes of this thread's tile, or 0 if it has several warps.
__device__ inline unsigned tile_lanes(unsigned size) { return ~0u >> (32 - size) << lane() / size * size % 32; }

// The value that the thread of rank `source` passes.
template <class T> __ultima_collective __device__ T read_thread(T value, unsigned source) {
    __shared__ unsigned char thread_bytes[__ULTIMA_MAX_THREADS__][sizeof(T)];
    memcpy(thread_bytes[thread_rank()], &value, sizeof(T));
    local_barrier();
    if (source < block_threads()) memcpy(&value, thread_bytes[source], sizeof(T));
    local_barrier();
    return value;
}

}  // namespace __ultima

namespace cooperative_groups {

// Any group, with its kind forgotten.
class thread_group {
    // `lanes` is 0 for a group of whole warps.
    unsigned threads, rank, lanes;

public:
    __device__ thread_group(unsigned threads, unsigned rank, unsigned lanes) : threads(threads), rank(rank), lanes(lanes) {}
    __device__ unsigned size() const { return threads; }
    __device__ unsigned num_threads() const { return threads; }
    __device__ unsigned thread_rank() const { return rank; }
    __device__ void sync() const {
#ifdef __ULTIMA_NVIDIA__
        if (lanes) return __syncwarp(lanes);
#endif
        // Elsewhere, the translator lets any part of a block reach a barrier.
        __syncthreads();
    }
};

struct thread_block {
    __device__ static unsigned size() { return __ultima::block_threads(); }
    __device__ static unsigned num_threads() { return size(); }
    __device__ static unsigned thread_rank() { return __ultima::thread_rank(); }
    __device__ static dim3 group_index() { return blockIdx; }
    __device__ static dim3 thread_index() { return threadIdx; }
    __device__ static dim3 group_dim() { return blockDim; }
    __device__ static dim3 dim_threads() { return blockDim; }
    __device__ static void sync() { __syncthreads(); }
    __device__ operator thread_group() const { return {size(), thread_rank(), 0}; }
};

struct grid_group {
    __device__ static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
    __device__ static unsigned long long block_rank() { return __ultima::block_rank(); }
    __device__ static unsigned long long size() { return num_blocks() * thread_block::size(); }
    __device__ static unsigned long long num_threads() { return size(); }
    __device__ static unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    __device__ static dim3 block_index() { return blockIdx; }
    __device__ static dim3 group_dim() { return gridDim; }
    __device__ static dim3 dim_blocks() { return gridDim; }
    __device__ static bool is_valid() { return false; }
    __device__ static void sync() __ultima_refuse("a grid-wide sync is not supported", "split the kernel in two at this point");
};

template <unsigned Size, class Parent = void> class thread_block_tile {
    static_assert((Size & (Size - 1)) == 0, "the size of a tile is a power of two");
#ifdef __ULTIMA_NVIDIA__
    static_assert(Size <= 32, "a tile of several warps is not supported with --target nvidia");
#endif
    unsigned parent_threads;

    __device__ static unsigned first_lane() { return __ultima::lane() / Size * Size; }
    __device__ static unsigned lanes() {
        static_assert(Size <= 32, "a tile of several warps has only sync, shfl, shfl_xor and reduce");
        return __ultima::tile_lanes(Size);
    }

public:
    __device__ explicit thread_block_tile(unsigned parent_threads) : parent_threads(parent_threads) {}
    template <class Other>
    __device__ thread_block_tile(const thread_block_tile<Size, Other> &other) : parent_threads(other.meta_group_size() * Size) {}

    __device__ static constexpr unsigned size() { return Size; }
    __device__ static constexpr unsigned num_threads() { return Size; }
    __device__ static unsigned thread_rank() { return __ultima::thread_rank() % Size; }
    __device__ unsigned meta_group_size() const { return (parent_threads + Size - 1) / Size; }
    __device__ unsigned meta_group_rank() const { return __ultima::thread_rank() / Size % meta_group_size(); }
    __device__ static void sync() {
        if constexpr (Size > 32) __syncthreads();
        else __syncwarp(lanes());
    }
    __device__ operator thread_group() const { return {Size, thread_rank(), __ultima::tile_lanes(Size)}; }

    template <class T> __device__ static T shfl(T value, int source) {
        if constexpr (Size > 32) return __ultima::read_thread(value, __ultima::thread_rank() / Size * Size + source % Size);
        else return __shfl_sync(lanes(), value, source, Size);
    }
    template <class T> __device__ static T shfl_up(T value, unsigned delta) { return __shfl_up_sync(lanes(), value, delta, Size); }
    template <class T> __device__ static T shfl_down(T value, unsigned delta) { return __shfl_down_sync(lanes(), value, delta, Size); }
    template <class T> __device__ static T shfl_xor(T value, unsigned flip) {
        if constexpr (Size > 32) return shfl(value, thread_rank() ^ flip);
        else return __shfl_xor_sync(lanes(), value, flip, Size);
    }
    __device__ static int any(int predicate) { return __any_sync(lanes(), predicate); }
    __device__ static int all(int predicate) { return __all_sync(lanes(), predicate); }
    __device__ static unsigned ballot(int predicate) { return __ballot_sync(lanes(), predicate) >> first_lane() % 32; }
    template <class T> __device__ static unsigned match_any(T value) { return __match_any_sync(lanes(), value) >> first_lane() % 32; }
    template <class T> __device__ static unsigned match_all(T value, int &all_match) {
        return __match_all_sync(lanes(), value, &all_match) >> first_lane() % 32;
    }
};

// Some of the lanes of one warp.
class coalesced_group {
    __device__ unsigned lane_of(unsigned rank) const {
        unsigned rest = lanes;
        for (unsigned i = 0; i < rank; i++) rest &= rest - 1;
        return __ultima::count_bits(~rest & (rest - 1)) % 32;
    }

public:
    unsigned lanes;

    __device__ explicit coalesced_group(unsigned lanes) : lanes(lanes) {}
    __device__ unsigned size() const { return __ultima::count_bits(lanes); }
    __device__ unsigned num_threads() const { return size(); }
    __device__ unsigned thread_rank() const { return __ultima::count_bits(lanes & __ultima::lanes_below()); }
    __device__ static unsigned meta_group_size() { return 1; }
    __device__ static unsigned meta_group_rank() { return 0; }
    __device__ void sync() const { __syncwarp(lanes); }
    __device__ operator thread_group() const { return {size(), thread_rank(), lanes}; }

    template <class T> __device__ T shfl(T value, unsigned source) const { return __shfl_sync(lanes, value, lane_of(source % size())); }
    template <class T> __device__ T shfl_up(T value, unsigned delta) const {
        return shfl(value, thread_rank() >= delta ? thread_rank() - delta : thread_rank());
    }
    template <class T> __device__ T shfl_down(T value, unsigned delta) const {
        return shfl(value, thread_rank() + delta < size() ? thread_rank() + delta : thread_rank());
    }
    __device__ int any(int predicate) const { return __any_sync(lanes, predicate); }
    __device__ int all(int predicate) const { return __all_sync(lanes, predicate); }
    __device__ unsigned ballot(int predicate) const {
        unsigned votes = __ballot_sync(lanes, predicate), packed = 0;
        for (unsigned rank = 0; rank < size(); rank++) packed |= (votes >> lane_of(rank) % 32 & 1) << rank % 32;
        return packed;
    }
};

__device__ inline thread_block this_thread_block() { return {}; }
// Tiles of several warps bring their own scratch memory here.
template <unsigned... Sizes> struct block_tile_memory {};
template <unsigned... Sizes> __device__ thread_block this_thread_block(block_tile_memory<Sizes...> &) { return {}; }
__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(1); }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent> __device__ thread_block_tile<Size> tiled_partition(const Parent &parent) {
    static_assert(!__is_same(Parent, coalesced_group), "only a block or a tile can be cut into tiles");
    return thread_block_tile<Size>(parent.size());
}
__device__ inline thread_group tiled_partition(const thread_group &parent, unsigned size) {
    return {size, parent.thread_rank() % size, __ultima::tile_lanes(size)};
}

template <unsigned Size, class Parent>
__device__ coalesced_group labeled_partition(const thread_block_tile<Size, Parent> &tile, unsigned label) {
    return coalesced_group(tile.match_any(label) << __ultima::lane() / Size * Size % 32);
}
__device__ inline coalesced_group labeled_partition(const coalesced_group &group, unsigned label) {
    return coalesced_group(__match_any_sync(group.lanes, label));
}
template <class Group> __device__ coalesced_group binary_partition(const Group &group, bool side) {
    return labeled_partition(group, side);
}

template <class Group> __device__ void sync(const Group &group) { group.sync(); }
template <class Group> __device__ auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __device__ auto group_size(const Group &group) { return group.size(); }

#define __ultima_group_operation(name, expression)                      \
    template <class T> struct name {                                    \
        __device__ T operator()(T a, T b) const { return expression; }  \
    };
__ultima_group_operation(plus, a + b)
__ultima_group_operation(less, b < a ? b : a)
__ultima_group_operation(greater, a < b ? b : a)
__ultima_group_operation(bit_and, a & b)
__ultima_group_operation(bit_or, a | b)
__ultima_group_operation(bit_xor, a ^ b)

template <unsigned Size, class Parent, class T, class Operation>
__device__ T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operation operation) {
    for (unsigned flip = Size / 2; flip > 0; flip /= 2) value = operation(value, tile.shfl_xor(value, flip));
    return value;
}

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operation operation = {}) {
    for (unsigned delta = 1; delta < 32; delta *= 2) {
        T before = group.shfl_up(value, delta);
        if (group.thread_rank() >= delta) value = operation(before, value);
    }
    return value;
}

template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operation operation = {}) {
    T before = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? T() : before;
}

template <class T, class Operation> __device__ T reduce(const coalesced_group &group, T value, Operation operation) {
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

// The copy is made at once, so waiting for it is only a barrier.
template <class Group> __device__ void memcpy_async(const Group &group, void *target, const void *source, size_t bytes) {
    for (size_t i = group.thread_rank(); i < bytes; i += group.size()) ((char *)target)[i] = ((const char *)source)[i];
}
template <class Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> __device__ void wait_prior(const Group &group) { group.sync(); }

}  // namespace cooperative_groups
