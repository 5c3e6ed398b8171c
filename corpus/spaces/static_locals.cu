//> int out[3]
//> run tick<<<1, 1>>>(out)
//> run tick<<<1, 1>>>(out)
//> expect out = 2 3 111
__device__ const char *const words[] = {"one", "two"};

__global__ void tick(int *out) {
    static int launches;
    static const int primes[] = {2, 3, 5};
    out[launches] = primes[launches];
    out[2] = words[launches++][2];
}
