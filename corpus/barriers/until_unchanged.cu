// The loop's condition is in shared memory, so it is not known to be uniform.
//> int labels = 7..-1:-1
//> run spread_minimum<<<1, 8>>>(labels)
//> expect labels = 0*8
__global__ void spread_minimum(int *labels) {
    __shared__ bool changed;
    int id = threadIdx.x;
    while (true) {
        int next = labels[id < 7 ? id + 1 : id];
        if (id == 0) changed = false;
        __syncthreads();
        if (next < labels[id]) labels[id] = next, changed = true;
        __syncthreads();
        if (!changed) break;
        __syncthreads();
    }
}
