// Inside braces, an rvalue is moved and an lvalue is copied. Each object says which made it.
//> int out[14]
//> run origins<<<1, 1>>>(out, 1)
//> expect out = 2 1 2 1 2 2 1 1 2 1 2 2 1 2
#include <utility>

enum { COPIED = 1, MOVED };

struct Object {
    int origin = 0;
    Object() = default;
    __device__ Object(const Object &) : origin(COPIED) {}
    __device__ Object(Object &&) : origin(MOVED) {}
};

struct Box {
    Object inside;
};

struct Holder {
    Object held;
    __device__ Holder(const Object &object) : held(object) {}
    __device__ Holder(Object &&object) : held(std::move(object)) {}
};

template <class T> __device__ int forwarded(T &&object) {
    return Box{static_cast<T &&>(object)}.inside.origin;
}

__global__ void origins(int *out, int yes) {
    Object a, b;
    const Object fixed;
    Box box;
    Object all[] = {
        std::move(a),
        a,
        static_cast<Object &&>(a),
        (Object &)a,
        std::move(box).inside,
        yes ? std::move(a) : std::move(b),
        std::move(fixed),
        box.inside,
        Box{}.inside,
    };
    for (const Object &object : all) *out++ = object.origin;
    *out++ = forwarded(a);
    *out++ = forwarded(std::move(a));
    Holder holders[] = {{std::move(a)}, {a}, std::move(a)};
    for (const Holder &holder : holders) *out++ = holder.held.origin;
}
