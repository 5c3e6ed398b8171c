//> int out[5]
//> run refer<<<1, 1>>>(out)
//> expect out = 2 1 9 4 30
constexpr int limit = 30;

__device__ void swap(int &a, int &b) {
    int kept = a;
    a = b;
    b = kept;
}

__device__ int &at(int *data, int index) { return data[index]; }
__device__ const int &bound() { return limit; }

__global__ void refer(int *out) {
    int mine = 2;
    out[0] = 1;
    swap(out[0], mine);
    out[1] = mine;
    at(out, 2) = 9;
    const long long &widened = mine;
    int &&temporary = mine + 2;
    mine = 100;
    out[3] = widened + temporary;
    out[4] = bound();
}
