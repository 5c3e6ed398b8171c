// The launches are inside host templates that are only instantiated, or inside a generic lambda.
//> int data = 1
//> run add<int, 1><<<1, 1>>>(data)
//> run add<int, 10><<<1, 1>>>(data)
//> run add<int, 100><<<1, 1>>>(data)
//> expect data = 112
template <class T, int Amount> __global__ void add(T *data) { *data += Amount; }

namespace host {
template <class T> bool launch(T *data) {
    add<T, 1><<<1, 1>>>(data);
    return true;
}

template <class T> struct Launcher {
    void operator()(T *data);
};

template <class T> void Launcher<T>::operator()(T *data) { add<T, 10><<<1, 1>>>(data); }

template struct Launcher<int>;
}  // namespace host

template bool host::launch<int>(int *data);

template <int N> struct Number {
    static constexpr int value = N;
};

template <class Launch> void choose(Launch &&launch) { launch(Number<100>{}); }

void run(int *data) {
    choose([&](auto amount) { add<int, amount.value><<<1, 1>>>(data); });
}
