// libclang shows an array parameter with the type that it was written with.
//> int out[4]
//> run decay<<<1, 1>>>(out)
//> expect out = 5 6 8 3
__device__ int second(const int values[4]) {
    auto next = values;
    next++;
    values += 2;
    return *next + 0 * values[0];
}

__device__ int corner(int grid[][3], int rows) { return grid[rows - 1][2]; }
__device__ int size(int values[100]) { return values ? sizeof(values) : 0; }

__global__ void decay(int out[4]) {
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    out[0] = second(grid[1]);
    out[1] = corner(grid, 2);
    out[2] = size(out);
    int(*row)[3] = &grid[0];
    *(out + 3) = (*row)[2];
}
