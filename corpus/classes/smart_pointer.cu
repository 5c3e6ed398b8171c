//> int data = 1 2 3 4
//> int out[3]
//> run walk<<<1, 1>>>(data, out)
//> expect out = 2 3 4
struct Entry {
    int key, value;
};

struct Cursor {
    Entry *at;
    __device__ Entry *operator->() const { return at; }
    __device__ Entry &operator*() const { return *at; }
    __device__ Cursor operator++(int) { return {at++}; }
    __device__ int operator()(int offset, int scale = 1) const { return at[offset].value * scale; }
};

__global__ void walk(Entry *entries, int *out) {
    Cursor cursor{entries};
    out[0] = cursor++->value;
    out[1] = (*cursor).key;
    out[2] = cursor(0);
}
