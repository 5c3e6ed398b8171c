//> int out[5]
//> run capture<<<1, 1>>>(out)
//> expect out = 1 20 21 7 60
__global__ void capture(int *out) {
    int copied = 1, shared = 2, table[3] = {10, 20, 30};
    constexpr int seven = 7;
    auto by_copy = [=] { return copied; };
    auto by_reference = [&] { shared *= 10; };
    auto both = [copied, &shared] { return copied + shared; };
    auto array = [table] { return table[0] + table[1] + table[2]; };
    copied = table[0] = 100;
    by_reference();
    out[0] = by_copy();
    out[1] = shared;
    out[2] = both();
    out[3] = [] { return seven; }();
    out[4] = array();
}
