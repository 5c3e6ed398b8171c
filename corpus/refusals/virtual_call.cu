//> refused
struct Shape {
    __device__ virtual float area() const { return 0; }
};

__global__ void measure(const Shape *shape, float *area) { *area = shape->area(); }
