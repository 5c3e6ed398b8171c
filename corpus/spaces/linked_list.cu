//> int out[1]
//> run chain<<<1, 1>>>(out)
//> expect out = 321
struct Node {
    int digit;
    Node *next;
};

__global__ void chain(int *out) {
    __shared__ Node middle;
    Node last{1, nullptr};
    middle = {2, &last};
    Node first{3, &middle};
    for (Node *node = &first; node != nullptr; node = node->next) *out = *out * 10 + node->digit;
}
