// Thread t leaves in round t + 1, and the odd threads sit round 1 out.
//> int out[4]
//> run rounds<<<1, 4>>>(out)
//> expect out = 104 104 207 206
__global__ void rounds(int *out) {
    int seen = 0, round;
    for (round = 0; round < 3; round++) {
        if (round > threadIdx.x) break;
        if (round == 1 && threadIdx.x % 2) continue;
        seen += __syncthreads_count(true);
    }
    out[threadIdx.x] = seen + (round == 3 ? 200 : 100);
}
