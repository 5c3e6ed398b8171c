//> int data = 1 2 3 4
//> run shuffle_bytes<<<1, 1>>>(data)
//> expect data = -1 -1 1 2
struct View {
    int *start;
};

__global__ void shuffle_bytes(int *data) {
    int kept[2];
    View view{kept}, copy;
    memcpy(&copy, &view, sizeof view);
    memcpy(copy.start, data, sizeof kept);
    memset(data, 0xff, sizeof kept);
    memcpy(data + 2, kept, sizeof kept);
}
