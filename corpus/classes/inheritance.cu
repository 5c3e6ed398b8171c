//> int out[7]
//> run family<<<1, 1>>>(out)
//> expect out = 1 2 3 12 20 3 1
struct Tag {
    __device__ int kind() const { return 10; }
};

struct Left {
    int left;
    __device__ Left(int left) : left(left) {}
};

struct Right {
    int right = 2;
    __device__ int scaled() const { return right * 10; }
};

struct Both : Tag, Left, Right {
    int own;
    __device__ Both() : Left(1), own(left + right) {}
    __device__ int kind() const { return Tag::kind() + right; }
};

__global__ void family(int *out) {
    Both both;
    Left sliced = both;
    Right *right = &both;
    out[0] = sliced.left;
    out[1] = right->right;
    out[2] = both.own;
    out[3] = both.kind();
    out[4] = both.scaled();
    out[5] = static_cast<Both *>(right)->own;
    Both *none = out[0] ? nullptr : &both;
    out[6] = static_cast<Right *>(none) == nullptr;
}
