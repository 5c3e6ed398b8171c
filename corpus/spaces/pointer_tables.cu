// One launch stores addresses, and the next follows them.
//> int a = 1 2
//> int b = 10 20
//> ulong table[2]
//> run collect<<<1, 1>>>(table, a, b)
//> run follow<<<1, 2>>>(table, a, b)
//> expect a = 1 3
//> expect b = 10 30
__global__ void collect(int **table, int *a, int *b) { table[0] = a, table[1] = b; }

__global__ void follow(int *const *table, int *, int *) { table[threadIdx.x][1] += table[threadIdx.x][0]; }
