//> options --keep-going
//> int out[1]
//> run sound<<<1, 1>>>(out)
//> expect out = 1
__global__ void faulty(int *out) { *out = undeclared; }

__global__ void sound(int *out) { *out = 1; }
