//> int data = 1 2
//> int out[4]
//> run everywhere<<<1, 1>>>(data, out)
//> expect out = 3 30 300 3000
__device__ const int table[2] = {1000, 2000};

__device__ int sum(const int *pair) { return pair[0] + pair[1]; }

__global__ void everywhere(const int *data, int *out) {
    __shared__ int staged[2];
    staged[0] = 10, staged[1] = 20;
    int mine[2] = {100, 200};
    out[0] = sum(data);
    out[1] = sum(staged);
    out[2] = sum(mine);
    out[3] = sum(table);
}
