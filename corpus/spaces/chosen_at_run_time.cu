//> int data = 1 2 3
//> int out[4]
//> run choose<<<1, 4>>>(data, out)
//> expect out = 3 30 300 -1
//> expect data = 1 2 4
struct Triple {
    int first, rest[2];
};

__device__ int last(Triple *triple) { return triple ? triple->rest[1]++ : -1; }

__global__ void choose(Triple *data, int *out) {
    __shared__ Triple staged[2];
    Triple mine[2] = {{}, {100, 200, 300}};
    if (threadIdx.x == 1) staged[1] = {10, 20, 30};
    Triple *options[4] = {data, staged + 1, mine + 1, nullptr};
    out[threadIdx.x] = last(options[threadIdx.x]);
}
