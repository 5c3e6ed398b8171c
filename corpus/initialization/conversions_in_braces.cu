// libclang shows none of these conversions.
//> float out[5]
//> run convert<<<1, 1>>>(out)
//> expect out = 6 12 2.5 3 8
struct Doubled {
    float value;
    __device__ Doubled(float x) : value(2 * x) {}
    __device__ Doubled(float x, float y) : value(x * y) {}
    __device__ operator float() const { return value; }
};

struct Holder {
    Doubled single, pair;
    float plain;
    const float &reference;
};

__global__ void convert(float *out) {
    float three = 3;
    Holder holder = {three, {three, 4}, Doubled(1.25f), three};
    out[0] = holder.single.value;
    out[1] = holder.pair.value;
    out[2] = holder.plain;
    out[3] = holder.reference;
    three = 8;
    out[4] = holder.reference;
}
