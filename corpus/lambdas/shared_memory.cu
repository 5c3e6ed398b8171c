//> int data = 0..8
//> run reverse<<<1, 8>>>(data)
//> expect data = 7..-1:-1
__global__ void reverse(int data[]) {
    __shared__ int staged[8];
    int *tile = staged;
    auto move = [](int *to, const int *from) {
        *to = *from;
        __syncthreads();
    };
    [=] { move(tile + threadIdx.x, data + threadIdx.x); }();
    [&] { move(data + threadIdx.x, staged + 7 - threadIdx.x); }();
}
