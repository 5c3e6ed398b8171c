//> int out[2]
//> run visit<<<1, 1>>>(out, 4)
//> expect out = 1 4
template <class... Cases> struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases> __device__ Overloaded(Cases...) -> Overloaded<Cases...>;

__global__ void visit(int *out, int four) {
    Overloaded visitor{[](int) { return 1; }, [&](float) { return four; }};
    out[0] = visitor(1);
    out[1] = visitor(1.0f);
}
