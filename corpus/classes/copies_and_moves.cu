//> int out[6]
//> run copies<<<1, 1>>>(out)
//> expect out = 0 1 10 2 101 2
struct Tracked {
    int history = 0;
    Tracked() = default;
    __device__ Tracked(const Tracked &other) : history(other.history + 1) {}
    __device__ Tracked(Tracked &&other) : history(other.history + 10) {}
    __device__ Tracked &operator=(const Tracked &other) {
        history = other.history + 100;
        return *this;
    }
};

struct Holder {
    int plain[2];
    Tracked items[2];
};

__device__ Tracked make() { return Tracked(); }
__device__ int by_value(Tracked tracked) { return tracked.history; }

__global__ void copies(int *out) {
    Tracked made = make();
    Tracked copy = made;
    Tracked moved = static_cast<Tracked &&>(made);
    out[0] = made.history;
    out[1] = copy.history;
    out[2] = moved.history;
    out[3] = by_value(copy);
    Holder first{{1, 2}}, second = first;
    first = second;
    out[4] = first.items[1].history;
    out[5] = second.plain[1];
}
