// C++17 orders these, where C does not.
//> int out[8]
//> run order<<<1, 1>>>(out)
//> expect out = 0 0 1 48 123 45 67 8
struct Three {
    int a, b, c;
};

__device__ int next(int &counter) { return ++counter; }

__global__ void order(int *out) {
    int counter = 0;
    out[next(counter)] = next(counter);
    counter = 2;
    out[3] = next(counter) << next(counter);
    counter = 0;
    Three t{next(counter), next(counter), next(counter)};
    out[4] = t.a * 100 + t.b * 10 + t.c;
    int pair[2] = {++counter, ++counter};
    out[5] = pair[0] * 10 + pair[1];
    counter = 6;
    Three mixed{counter, next(counter)};
    out[6] = mixed.a * 10 + mixed.b + mixed.c;
    out[7] = (counter++, counter);
}
