//> int out[3]
//> run arrays<<<1, 1>>>(out)
//> expect out = 42 15 7
struct Seven {
    int value;
    __device__ Seven() : value(7) {}
    __device__ Seven(int value) : value(value) {}
};

template <class T> struct Box {
    T content;
    int count;
    __device__ Box() : count(1) {}
};

__global__ void arrays(int *out) {
    Seven grid[2][3];
    for (auto &row : grid)
        for (auto &cell : row) out[0] += cell.value;
    Seven some[3] = {1};
    out[1] = some[0].value + some[1].value + some[2].value;
    Box<Box<Seven>> nested;
    out[2] = nested.content.content.value;
}
