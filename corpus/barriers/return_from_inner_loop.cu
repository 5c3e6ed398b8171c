//> int out = 9*4
//> run search<<<1, 4>>>(out)
//> expect out = 9 1 9 3
__global__ void search(int *out) {
    int id = threadIdx.x;
    for (int i = 0; i < 4; i++) {
        switch (i) {
        case 1:
        case 3: continue;
        default:
            if (i == id) return;
        }
    }
    out[id] = id * __syncthreads_count(1) / 2;
}
