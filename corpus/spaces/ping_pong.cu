// The two pointers trade places, so each is sometimes shared and sometimes global.
//> int data = 1*8
//> run prefix_sum<<<1, 8>>>(data)
//> expect data = 1..9
__global__ void prefix_sum(int *data) {
    __shared__ int spare[8];
    int *result = data, *other = spare, i = threadIdx.x;
    for (int step = 1; step < 8; step *= 2) {
        other[i] = result[i] + (i >= step ? *(result + i - step) : 0);
        __syncthreads();
        int *kept = result;
        result = other;
        other = kept;
    }
    if (result != data) data[i] = result[i];
}
