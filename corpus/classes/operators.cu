//> float out[5]
//> run vectors<<<1, 1>>>(out)
//> expect out = 7 10 -7 149 1
struct Vec {
    float x, y;
    __device__ Vec operator-() const { return {-x, -y}; }
    __device__ Vec &operator+=(const Vec &other) {
        x += other.x;
        y += other.y;
        return *this;
    }
    __device__ float &operator[](int axis) { return axis ? y : x; }
    __device__ explicit operator bool() const { return x != 0 || y != 0; }
    __device__ friend Vec operator*(float scale, Vec v) { return {scale * v.x, scale * v.y}; }
};

__device__ float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }

__global__ void vectors(float *out) {
    Vec v{1, 2};
    v += 2 * Vec{3, 4};
    out[0] = v[0];
    out[1] = v[1];
    out[2] = (-v).x;
    out[3] = dot(v, v);
    if (v) out[4] = 1;
}
