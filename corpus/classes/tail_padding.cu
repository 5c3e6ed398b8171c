// `flag` lies inside the last word of the base, and must survive what is done to the base.
//> int out[4]
//> run reuse<<<1, 1>>>(out)
//> expect out = 8 9 3 3
struct Base {
    int whole = 1;
    char part = 2;
};

struct Derived : Base {
    char flag = 3;
};

__device__ Derived through(Derived value) { return value; }

__global__ void reuse(int *out) {
    Derived derived;
    static_cast<Base &>(derived) = Base{8, 9};
    out[0] = sizeof derived;
    out[1] = derived.part;
    out[2] = derived.flag;
    out[3] = through(derived).flag;
}
