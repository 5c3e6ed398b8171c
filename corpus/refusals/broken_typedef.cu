// Clang carries on as if `real` were `int`, and finds nothing wrong in the kernel.
//> refused
#include <precision.h>
typedef precision_t real;

__global__ void halve(real *x) { *x /= 2; }
