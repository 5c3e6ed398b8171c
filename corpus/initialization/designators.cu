//> int out[5]
//> run name<<<1, 1>>>(out)
//> expect out = 0 2 3 6 11
struct Options {
    int first, second = 1, third = second + 1;
};

union Either {
    float real;
    int whole;
};

struct Extended : Options {
    int fourth;
};

__global__ void name(int *out) {
    Options options{.second = 2};
    Either either{.whole = 6};
    Extended extended{{4}, 5};
    out[0] = options.first, out[1] = options.second, out[2] = options.third;
    out[3] = either.whole;
    out[4] = extended.first + extended.third + extended.fourth;
}
