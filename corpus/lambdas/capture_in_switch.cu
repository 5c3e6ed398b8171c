// libclang does not show the statement in `switch (...; x)`, where this capture is first named.
//> int out[1]
//> run choose<<<1, 1>>>(out, 4)
//> expect out = 50
__global__ void choose(int *out, int n) {
    auto pick = [=] {
        switch (int next = n + 1; next) {
        case 5:
            return 10 * next;
        default:
            return 0;
        }
    };
    *out = pick();
}
