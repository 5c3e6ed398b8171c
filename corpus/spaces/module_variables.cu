//> float weights = 1 2 3
//> int calls
//> float out[3]
//> run weigh<<<1, 3>>>(out)
//> run weigh<<<1, 3>>>(out)
//> expect out = 10.5 20.5 30.5
//> expect calls = 106
struct Settings {
    char tag;
    float scale, offset;
};

__constant__ float weights[3];
__constant__ Settings settings = {'s', 2 * 5, 0.5f};
__device__ int calls = 100;

__device__ float weight(int index) {
    atomicAdd(&calls, 1);
    return weights[index] * settings.scale + settings.offset;
}

__global__ void weigh(float *out) { out[threadIdx.x] = weight(threadIdx.x); }
