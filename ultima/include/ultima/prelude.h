// What every source sees without including anything, as under NVIDIA's compilers.
#pragma once

#include <ultima/keywords.h>
#include <ultima/binding.h>
#include <ultima/vector_types.h>
#include <ultima/threads.h>
#include <ultima/support.h>
#include <ultima/launch.h>
#include <ultima/math.h>
#include <ultima/atomics.h>
#ifdef __ULTIMA_NO_FP64__
#include <ultima/print_double.h>
#endif
