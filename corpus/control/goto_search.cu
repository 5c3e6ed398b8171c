//> int grid = 1 2 3 4 5 6
//> int out[2]
//> run search<<<1, 2>>>(grid, out)
//> expect out = 11 -1
__global__ void search(const int *grid, int *out) {
    int wanted = threadIdx.x ? 9 : 5, row, column;
    for (row = 0; row < 2; row++)
        for (column = 0; column < 3; column++)
            if (grid[row * 3 + column] == wanted) goto found;
    out[threadIdx.x] = -1;
    return;
found:
    out[threadIdx.x] = row * 10 + column;
}
