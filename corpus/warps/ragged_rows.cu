// Each warp has a row of its own length, and the last warp has none.
//> int lengths = 100 0 33
//> int out = -1*4
//> run count_rows<<<1, 128>>>(lengths, out, 3)
//> expect out = 100 0 33 -1
__global__ void count_rows(const int *lengths, int *out, int rows) {
    int row = threadIdx.x / 32, lane = threadIdx.x % 32, total = 0;
    if (row >= rows) return;
    for (int start = 0; start < lengths[row]; start += 32) {
        total += __popc(__ballot_sync(0xffffffff, start + lane < lengths[row]));
    }
    if (lane == 0) out[row] = total;
}
