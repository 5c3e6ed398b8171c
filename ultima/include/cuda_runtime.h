// The runtime API, and the C headers that it brings with it under nvcc.
// Also: cuda.h cuda_runtime_api.h driver_types.h builtin_types.h cuda_profiler_api.h
#pragma once
#include <ultima/runtime.h>

#ifndef __CUDACC_RTC__
#include <limits.h>
#include <stdlib.h>
#endif
