//> int out[4]
//> run overlay<<<1, 1>>>(out)
//> expect out = 1 2 7 2
struct Point {
    union {
        struct {
            int x, y;
        };
        int axes[2];
    };
    __device__ Point(int first) : x(first), y(2) {}
    __device__ int second() const { return y; }
};

__global__ void overlay(int *out) {
    Point point(1);
    out[0] = point.axes[0];
    out[1] = point.axes[1];
    union {
        int whole;
        unsigned char bytes[4];
    };
    whole = 0x0700;
    out[2] = bytes[1];
    out[3] = point.second();
}
