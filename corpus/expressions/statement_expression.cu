//> int out[2]
//> run once<<<1, 1>>>(out)
//> expect out = 9 4
#define SQUARE(x) ({ auto value = (x); value * value; })

__global__ void once(int *out) {
    int value_of = 3;
    out[0] = SQUARE(value_of++);
    out[1] = value_of;
}
