// A tree of intervals, walked with a stack. Each thread counts the leaves that hold its number.
//> int nodes = 0 9 1 2  0 5 3 4  4 9 -1 -1  0 2 -1 -1  2 5 -1 -1
//> int out[11]
//> run count_leaves<<<1, 11>>>(nodes, out)
//> expect out = 1 1 2 1 2 2 1 1 1 1 0
struct Node {
    int low, high, children[2];
    __device__ bool holds(int x) const { return low <= x && x <= high; }
    __device__ bool is_leaf() const { return children[0] < 0; }
};

template <class T, int Capacity> class Stack {
    T items[Capacity];
    T *top = items;

public:
    __device__ void push(T item) { *top++ = item; }
    __device__ T pop() { return *--top; }
    __device__ bool is_empty() const { return top == items; }
};

template <class Visit> __device__ void search(const Node *nodes, int x, Visit visit) {
    Stack<const Node *, 8> pending;
    for (pending.push(nodes); !pending.is_empty();) {
        const Node &node = *pending.pop();
        if (!node.holds(x)) continue;
        if (node.is_leaf()) visit(node);
        else for (int child : node.children) pending.push(nodes + child);
    }
}

__global__ void count_leaves(const Node *nodes, int *out) {
    search(nodes, threadIdx.x, [&](const Node &) { out[threadIdx.x]++; });
}
