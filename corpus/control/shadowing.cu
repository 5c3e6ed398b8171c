//> int out[3]
//> run shadow<<<1, 1>>>(out, 1)
//> expect out = 3 2 11
__device__ int scale(int x) { return x * 10; }

__global__ void shadow(int *out, int x) {
    {
        int doubled = x * 2;
        int x = doubled;
        {
            int x_2 = x + 1, x = x_2;
            out[0] = x;
        }
        out[1] = x;
    }
    int scale = ::scale(x);
    out[2] = scale + x;
}
