// `thrust::complex`. Like a float, it has no value until it is given one, so it can be `__shared__`.
#pragma once
#include <ultima/complex_math.h>

namespace thrust {
#define __ultima_complex_default
#include <ultima/complex_class.h>
}  // namespace thrust
