//> int out[3]
//> run kernel<<<1, 1>>>(out, 1, 2)
//> expect out = 15 15 18
struct image2d_t {
    int local, global, half, kernel, constant;
};

__device__ int dot(int uint, int float4) { return uint * float4; }
__device__ int clamp(int M_PI_F) { return M_PI_F; }

__global__ void kernel(int *out, int local, int global) {
    int half = 3, kernel = 4, constant = 5, get_local_id = threadIdx.x, barrier = 0;
    __syncthreads();
    out[get_local_id + barrier + threadIdx.x] = local + global + half + kernel + constant;
    image2d_t read_only = {1, 2, 3, 4, 5};
    out[1] = read_only.local + read_only.global + read_only.half + read_only.kernel + read_only.constant;
    int größe = 6, __global = 3;
    out[2] = clamp(dot(größe, __global));
}
