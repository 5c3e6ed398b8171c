// An object that points into itself must be built where it stays.
//> int out[2]
//> run stay<<<1, 1>>>(out)
//> expect out = 5 6
struct Cell {
    int value;
    int *where;
    __device__ Cell(int value) : value(value), where(&this->value) {}
    __device__ Cell(const Cell &other) : Cell(other.value) {}
};

__device__ Cell make(int value) { return value > 0 ? Cell(value) : Cell(0); }

__global__ void stay(int *out) {
    Cell a = make(4), b = a;
    *a.where += 1;
    *b.where += 2;
    out[0] = a.value;
    out[1] = b.value;
}
