#include "beside.cuh"

#define SEARCHED (beside() + 1)
