//> int data = 5 6 7 8
//> int out[4]
//> run stride<<<1, 1>>>(data, out)
//> expect out = 6 7 60 2
__device__ int *skip(int *pointer, size_t bytes) { return (int *)((size_t)pointer + bytes); }

__global__ void stride(int *data, int *out) {
    __shared__ int staged[2];
    staged[0] = 50, staged[1] = 60;
    out[0] = *(int *)((char *)data + 4);
    out[1] = *skip(data, 8);
    out[2] = *skip(staged, 4);
    out[3] = skip(data, 12) - skip(data, 4);
}
