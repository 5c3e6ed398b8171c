//> int out[6]
//> run pick<<<1, 1>>>(out)
//> expect out = 1 2 3 4 5 1
__device__ int which(int) { return 1; }
__device__ int which(float) { return 2; }
__device__ int which(const int *) { return 3; }
__device__ int which(long long, int extra = 4) { return extra; }
__host__ int side() { return 0; }
__device__ int side() { return 5; }

__global__ void pick(int *out) {
    out[0] = which(1);
    out[1] = which(1.0f);
    out[2] = which(out);
    out[3] = which(1ll);
    out[4] = side();
    out[5] = which('c');
}
