//> int out[4]
//> run fold<<<1, 1>>>(out, 3)
//> expect out = 120 720 9 8
constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

struct Squares {
    int values[5];
    constexpr Squares() : values() {
        for (int i = 0; i < 5; i++) values[i] = i * i;
    }
};

__device__ constexpr Squares squares;

template <int N> __device__ int power_of_two() {
    if constexpr (N == 0) return 1;
    else return 2 * power_of_two<N - 1>();
}

__global__ void fold(int *out, int index) {
    constexpr int five = factorial(5);
    out[0] = five;
    out[1] = factorial(6);
    out[2] = squares.values[index];
    out[3] = power_of_two<3>();
}
