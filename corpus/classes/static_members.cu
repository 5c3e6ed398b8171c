//> int out[4]
//> run statics<<<1, 1>>>(out, 2)
//> expect out = 4 30 16 1
struct Config {
    static constexpr int width = 4;
    static constexpr int weights[3] = {10, 20, 30};
    __device__ static int area() { return width * width; }
};

__device__ Config touch(int *calls) {
    ++*calls;
    return {};
}

__global__ void statics(int *out, int index) {
    Config config;
    out[0] = config.width;
    out[1] = Config::weights[index];
    out[2] = touch(out + 3).area();
}
