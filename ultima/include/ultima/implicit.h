// nvcc includes these unasked. NVRTC does not, so its sources may declare the same names themselves.
// On demand: <<< cuda M_ _MAX _MIN INFINITY NAN HUGE_VAL uint ushort
#pragma once

#ifndef __CUDACC_RTC__
#include <limits.h>
#include <ultima/constants.h>
#include <ultima/runtime.h>

typedef unsigned uint;
typedef unsigned short ushort;
#endif
