// A store to shared memory through a tagged pointer, or an integer, is seen by a direct load.
//> uint out[8]
//> run store<<<1, 4>>>(out, 1)
//> expect out = 1 12 21 30 2 9 18 27
__global__ void store(unsigned *out, int is_shared) {
    __shared__ unsigned rows[4][4];
    int id = threadIdx.x;
    unsigned *row = rows[id];
    for (int i = 0; i < 4; i++) row[i] = id * 9 + i;

    unsigned *either = is_shared ? row : out;
    either[row[3] % 4] = 1;
    out[id] = row[3];

    row[0] = id * 9;
    *(unsigned *)((size_t)row + row[0] % 4 * sizeof *row) = 2;
    out[4 + id] = row[0];
}
