//> uint words = 0 0
//> int out[4]
//> run pack<<<1, 1>>>(words, out)
//> expect words = 0x00abcdf5 9
//> expect out = 5 -2 0xabcd 1
struct Packed {
    unsigned low : 3;
    int middle : 5;
    unsigned wide : 16;
    unsigned : 8;
    int after;
};

__global__ void pack(Packed *packed, int *out) {
    Packed value = {13, -3, 0xabcc, 9};
    value.middle++;
    value.wide += 1;
    packed->low = value.low;
    packed->middle = value.middle;
    packed->wide = value.wide;
    packed->after = value.after;
    out[0] = packed->low;
    out[1] = packed->middle;
    out[2] = packed->wide;
    out[3] = (value.low = 9);
}
