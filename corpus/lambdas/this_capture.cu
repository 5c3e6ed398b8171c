//> int out[2]
//> run objects<<<1, 1>>>(out)
//> expect out = 8 3
struct Account {
    int balance;
    __device__ void add(int amount) { balance += amount; }
    __device__ void run(int *out) {
        auto snapshot = [*this] { return balance; };
        auto deposit = [this](int amount) { add(amount); };
        deposit(5);
        out[0] = [&] { return balance; }();
        out[1] = snapshot();
    }
};

__global__ void objects(int *out) { Account{3}.run(out); }
