//> options --prefix user_ --export blend
//> float out[1]
//> run user_mix<<<1, 1>>>(out)
//> expect out = 2.5
struct Range {
    float low, high;
};

__device__ const float steps[2] = {0.25f, 0.75f};

__device__ void blend(const Range &range, int step, float &result) {
    result = range.low + steps[step] * (range.high - range.low);
}

__global__ void mix(float *out) { blend({1, 3}, 1, *out); }
