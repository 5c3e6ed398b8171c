//> options --instantiate 'sort<int, 64>'
//> int keys = 63..-1:-2 0..64:2
//> run sort<int, 64><<<1, 64>>>(keys)
//> expect keys = 0..64
template <class T> __device__ void order(T &low, T &high) {
    if (high < low) {
        T kept = low;
        low = high;
        high = kept;
    }
}

template <class T, int N> __global__ void sort(T *keys) {
    __shared__ T staged[N];
    unsigned id = threadIdx.x;
    staged[id] = keys[id];
    for (unsigned run = 2; run <= N; run *= 2) {
        for (unsigned distance = run / 2; distance > 0; distance /= 2) {
            __syncthreads();
            unsigned other = id ^ distance;
            if (other > id) id & run ? order(staged[other], staged[id]) : order(staged[id], staged[other]);
        }
    }
    __syncthreads();
    keys[id] = staged[id];
}
