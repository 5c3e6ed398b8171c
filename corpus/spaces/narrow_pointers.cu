// On AMD's GPUs a pointer to shared or private memory has 32 bits. Where the bytes of a class that
// holds one can be seen, the field is a `ulong`, so that the layout is CUDA's on every device.
//> int out[3]
//> run layout<<<1, 1>>>(out, 1)
//> expect out = 7 8 9
struct Slices {
    int *first;
    int length;
    int *others[3];
    int last;
};

__global__ void layout(int *out, int is_shared) {
    __shared__ int cells[2];
    __shared__ Slices common;
    cells[1] = 8;
    Slices own = {cells, 7, {cells, cells + 1, cells}, 9};
    memcpy(&common, &own, sizeof own);
    const Slices *either = is_shared ? &common : &own;
    out[0] = either->length;
    out[1] = *either->others[is_shared];
    out[2] = either->last;
}
