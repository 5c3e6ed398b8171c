// The host passes a buffer, as it does for a pointer.
//> int count = 3
//> int total = 10
//> run add<<<1, 1>>>(count, total)
//> expect total = 13
extern "C" __global__ void add(const int &count, int &total) { total += count; }
