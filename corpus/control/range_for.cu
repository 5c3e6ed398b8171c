//> int out[4]
//> run ranges<<<1, 1>>>(out)
//> expect out = 12 21 9 60
#include <initializer_list>

struct Counter {
    int at;
    __device__ int operator*() const { return at; }
    __device__ void operator++() { at += 2; }
    __device__ bool operator!=(int end) const { return at < end; }
};

struct Odds {
    int limit;
    __device__ Counter begin() const { return {1}; }
    __device__ int end() const { return limit; }
};

__global__ void ranges(int *out) {
    int row[3] = {1, 2, 3}, table[2][3] = {{1, 2, 3}, {4, 5, 6}};
    for (int &value : row) value *= 2;
    for (auto value : row) out[0] += value;
    for (const auto &line : table)
        for (int value : line) out[1] += value;
    for (int odd : Odds{6}) out[2] += odd;
    for (int listed : {10, 20, 30}) out[3] += listed;
}
