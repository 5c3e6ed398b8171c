//> skip rusticl: Mesa 22.3 crashes on the initialiser of a char array
//> int out[8]
//> run elide<<<1, 1>>>(out)
//> expect out = 3 4 0 5 0 9 2 104
struct Inner {
    int a, b;
};

struct Outer {
    Inner pairs[2];
    float tail;
};

struct Named {
    char name[4];
    int id;
};

__global__ void elide(int *out) {
    Outer flat = {1, 2, 3, 4};
    Inner whole{8, 9};
    Outer mixed = {{{5}, whole}, 2};
    int grid[][2] = {1, 2, 3};
    Named named[] = {"hi", 1, {"ho", 2}};
    out[0] = flat.pairs[1].a, out[1] = flat.pairs[1].b, out[2] = flat.tail;
    out[3] = mixed.pairs[0].a, out[4] = mixed.pairs[0].b + grid[1][1], out[5] = mixed.pairs[1].b;
    out[6] = mixed.tail, out[7] = named[1].name[0];
}
