// Each object appends its digit when it dies.
//> long log[5]
//> run scopes<<<1, 1>>>(log)
//> expect log = 21 34345 67 1298 321
struct Noisy {
    long long *log;
    int digit;
    __device__ ~Noisy() { *log = *log * 10 + digit; }
};

struct Pair {
    Noisy first, second;
    __device__ ~Pair() { *first.log = 3; }
};

__device__ int digit_of(const Noisy &noisy) { return noisy.digit; }

__device__ int early(long long *log) {
    Noisy outer{log, 7};
    for (;;) {
        Noisy inner{log, 6};
        if (*log == 0) return *log;
    }
}

__global__ void scopes(long long *log) {
    { Noisy a{log, 1}, b{log, 2}; }
    {
        Noisy last{log + 1, 5};
        for (int i = 0; i < 9; i++) {
            Noisy each{log + 1, 3 + i % 2};
            if (i < 3) continue;
            break;
        }
    }
    log[2] += early(log + 2);
    {
        const Noisy &kept = Noisy{log + 3, 8};
        Noisy next{log + 3, 9};
        digit_of(Noisy{log + 3, 1});
        Noisy{log + 3, 2};
    }
    { Pair pair{{log + 4, 1}, {log + 4, 2}}; }
}
