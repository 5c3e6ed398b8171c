// What every generated kernel may use, on the host and on the device.

typedef unsigned long long Word;
constexpr int THREADS = 4, SLOTS = 16, HEAP_WORDS = 512;

#ifndef DYNAMIC_SHARED
#define DYNAMIC_SHARED(name) extern __shared__ unsigned name[]
#endif

enum Small : short { LOW = -3, HIGH = 300 };
enum Wide : unsigned { NONE, ALL = 0xffffffffu };

// A thread's record of what it saw. The last slot also keeps the order.
struct Trace {
    Word *slots;
    unsigned *cells;

    __device__ void mix(int slot, Word bits) const {
        slots[slot] = slots[slot] * 1000003 + bits + 1;
        slots[SLOTS - 1] = slots[SLOTS - 1] * 31 + slot;
    }
    template <class T> __device__ T see(int slot, T value) const {
        mix(slot, (Word)value + sizeof(T));
        return value;
    }
    __device__ float see(int slot, float value) const {
        unsigned bits;
        memcpy(&bits, &value, sizeof bits);
        mix(slot, value == value ? bits : 7);
        return value;
    }
    __device__ double see(int slot, double value) const {
        union { double real; Word bits; } both = {value};
        mix(slot, value == value ? both.bits : 7);
        return value;
    }
};

// Reports each of its special members.
template <class T> struct Noisy {
    const Trace *trace;
    T value;

    __device__ Noisy(const Trace &t, T value) : trace(&t), value(value) { tell(1); }
    __device__ Noisy(const Noisy &other) : trace(other.trace), value(other.value) { tell(2); }
    __device__ Noisy(Noisy &&other) : trace(other.trace), value(other.value) { tell(3); }
    __device__ Noisy &operator=(const Noisy &other) {
        value = other.value;
        return tell(4), *this;
    }
    __device__ Noisy &operator=(Noisy &&other) {
        tell(5);
        value = other.value;
        return *this;
    }
    __device__ ~Noisy() { tell(6); }
    __device__ void tell(int event) const { trace->see(event, value); }
};

// A float that every integer type can hold.
template <class T> __device__ T fit(T x) { return x >= 0 && x < 127 ? x : T(2.5); }

template <class T> __device__ T same(T x) { return x; }
template <class T> __device__ T &&moved(T &x) { return static_cast<T &&>(x); }
template <class T> __device__ T &either(bool first, T &a, T &b) { return first ? a : b; }
template <class... T> __device__ Word total(T... x) { return (Word(x) + ... + 0); }
template <class F, class... T> __device__ auto invoke(F &&f, T... x) { return f(x...); }

__device__ inline int which(int x) { return x & 15; }
__device__ inline int which(unsigned x) { return 16 + (x & 15); }
__device__ inline int which(double x) { return 32 + (x > 1); }
template <class T> __device__ int which(T x) { return 48 + sizeof x + (x < 0); }

// The rest is for idioms.txt.

__device__ inline unsigned scaled(unsigned x, unsigned by = 2) { return x * by; }
template <int N> __device__ unsigned scaled_by(unsigned x, unsigned y) { return x * N + y; }

template <class T> struct Box { T inside; };
template <class T> __device__ auto boxed(T &&x) {
    return Box<decltype(same(x))>{static_cast<T &&>(x)};
}

struct Tag { __device__ static int tag() { return 9; } };
struct Left { unsigned left; };
template <class T> struct Right {
    T right;
    __device__ void set(T value) { right = value; }
};
template <class T> struct Both : Tag, Left, Right<T> {};

struct Number {
    unsigned value;
    __device__ Number(unsigned value) : value(value + 1) {}
    __device__ operator unsigned() const { return value * 3; }
    __device__ Number &operator+=(const Number &other) { return value += other.value, *this; }
    __device__ Number &operator<<=(Number other) { return value <<= other.value & 7, *this; }
    __device__ Number operator++(int) { return value++; }
    __device__ Number operator-() const { return ~value; }
    __device__ unsigned operator[](unsigned bit) const { return value >> bit % 32 & 1; }
};

struct Span {
    unsigned *first, length;
    __device__ unsigned *begin() const { return first; }
    __device__ unsigned *end() const { return first + length; }
    __device__ unsigned &operator[](unsigned index) const { return first[index]; }
};
