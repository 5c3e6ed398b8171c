//> int data = 1 2
//> run redirect<<<1, 1>>>(data)
//> expect data = 2 9
__device__ void advance(int *&pointer) { pointer++; }
__device__ void point_at(int **pointer, int *target) { *pointer = target; }

__global__ void redirect(int *data) {
    __shared__ int staged[2];
    int *inside = nullptr, *first = data;
    point_at(&inside, staged);
    advance(inside);
    advance(data);
    *inside = 9;
    *first = *data;
    *data = staged[1];
}
