//> skip rusticl: Mesa 22.3 loses the copy of a struct
//> int out[4]
//> run generate<<<1, 1>>>(out, 5)
//> expect out = 10 11 12 12
__device__ auto counter(int start) {
    return [next = start * 2]() mutable { return next++; };
}

__global__ void generate(int *out, int start) {
    auto first = counter(start);
    out[0] = first();
    out[1] = first();
    auto second = first;
    out[2] = first();
    out[3] = second();
}
