// The parts of `std` that CuPy offers to NVRTC.
#pragma once
#include <limits>
#include <tuple>
