// With `step` 0 the loop would never end, but then no thread runs it.
//> int out = 5 5
//> run guarded<<<1, 2>>>(out, 0)
//> expect out = 5 5
//> run guarded<<<1, 2>>>(out, 4)
//> expect out = 7 5
__global__ void guarded(int *out, int step) {
    if (threadIdx.x == 0 && step > 0) {
        for (int i = 0; i < 8; i += step) out[0] += __syncthreads_count(1);
    }
}
