//> int counts[4]
//> float sums[2]
//> long wide = 1
//> run standard_atomics<<<2, 8>>>(counts, sums, wide)
//> expect counts = 16 -120 -15 65535
//> expect sums = 8 7.5
//> expect wide = 43046721
#include <cuda/atomic>

__global__ void standard_atomics(cuda::atomic<int, cuda::thread_scope_device> *counts, float *sums, long *wide) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    counts[0]++;
    counts[1].fetch_sub(i, cuda::memory_order_relaxed);
    counts[2].fetch_min(-i);
    counts[3] |= 1 << i;
    cuda::std::atomic_ref<float>{sums[0]} += 0.5f;
    cuda::atomic_ref<float>(sums[1]).fetch_max(i / 2.0f);
    cuda::atomic_ref<long> product(*wide);
    for (long old = product; !product.compare_exchange_weak(old, old * 3);) {}
}
