// Where a thread is in its grid, and how the threads of a block wait for each other.
#pragma once

#define __ultima_text(value) #value
#define __ultima_quote(value) __ultima_text(value)
#define __ultima_per_axis(before, after)                       \
    before __ultima_quote(__ULTIMA_BLOCK_X__) after "|"        \
    before __ultima_quote(__ULTIMA_BLOCK_Y__) after "|"        \
    before __ultima_quote(__ULTIMA_BLOCK_Z__) after

#ifdef __ULTIMA_SPLIT_BLOCKS__
extern const __device__ uint3 threadIdx __opencl_varying(__ultima_per_axis("(uint)(get_global_id($i) % ", ")"));
extern const __device__ uint3 blockIdx __opencl_varying(__ultima_per_axis("(uint)(get_global_id($i) / ", ")"));
extern const __device__ dim3 gridDim __opencl(__ultima_per_axis("(uint)(get_global_size($i) / ", ")"));
#else
extern const __device__ uint3 threadIdx __opencl_varying("(uint)get_local_id($i)");
extern const __device__ uint3 blockIdx __opencl("(uint)get_group_id($i)");
extern const __device__ dim3 gridDim __opencl("(uint)get_num_groups($i)");
#endif

#ifdef __ULTIMA_BLOCK_X__
extern const __device__ dim3 blockDim __opencl(__ultima_per_axis("", ""));
#define __ULTIMA_MAX_THREADS__ (__ULTIMA_BLOCK_X__ * __ULTIMA_BLOCK_Y__ * __ULTIMA_BLOCK_Z__)
#else
extern const __device__ dim3 blockDim __opencl("(uint)get_local_size($i)");
#define __ULTIMA_MAX_THREADS__ 1024u
#endif

constexpr int warpSize = 32;

__device__ void __syncthreads() __opencl_barrier("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
__device__ void __threadfence_block() __opencl_effect("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
__device__ void __threadfence() __opencl_effect("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
__device__ void __threadfence_system() __opencl_effect("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");

namespace __ultima {

// In a collective function: whether this thread made the call.
__device__ bool is_active() __ultima_annotate("opencl:active:true");
__device__ void local_barrier() __opencl_barrier("barrier(CLK_LOCAL_MEM_FENCE)");

__device__ inline unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline unsigned block_rank() { return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }

__device__ inline unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }

// Keeps a loop going while any thread is still in it. It may call only built-ins.
__ultima_collective __device__ inline bool any_in_block(bool condition) {
    __shared__ int any_vote;
    if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) any_vote = 0;
    local_barrier();
    if (condition) any_vote = 1;
    local_barrier();
    bool any = any_vote;
    local_barrier();
    return any;
}

}  // namespace __ultima
