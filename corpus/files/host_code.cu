// Host code and its headers are skipped, but its launches name the instances.
//> int data = 1 2
//> run add<int, 5><<<1, 2>>>(data)
//> run add<int, 7><<<1, 2>>>(data)
//> expect data = 13 14
#include <iostream>
#include <vector>
#include <some_host_library.h>

template <class T, int Amount> __global__ void add(T *data) { data[threadIdx.x] += Amount; }

template <int Amount> void launch(int *data) { add<int, Amount><<<dim3(1), 2>>>(data); }

struct Timer {
    std::chrono::seconds elapsed;
};

int main() {
    std::vector<int> host(2);
    int *data;
    allocate_somehow(&data, host.size());
    add<int, 5><<<1, 2>>>(data);
    launch<7>(data);
    std::cout << "done" << std::endl;
}
