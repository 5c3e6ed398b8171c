//> int out[4]
//> run kinds<<<1, 1>>>(out, 200)
//> expect out = 6 1 2 1
enum Plain { first = 4, second, third };
enum class Small : unsigned char { low = 1, high = 200 };

__device__ int rank(Small value) {
    switch (value) {
    case Small::low: return 1;
    case Small::high: return 2;
    }
    return 0;
}

__global__ void kinds(int *out, Small given) {
    out[0] = third;
    out[1] = given > Small::low;
    out[2] = rank(given);
    out[3] = sizeof(given);
}
