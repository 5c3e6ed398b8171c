// Thrust's names for the small parts of the standard library.
// Also: thrust/pair.h thrust/swap.h thrust/functional.h thrust/extrema.h
#pragma once
#include <algorithm>
#include <tuple>

namespace thrust {

using std::get, std::make_pair, std::make_tuple, std::pair, std::tie, std::tuple, std::tuple_element, std::tuple_size;
using std::max, std::min, std::swap;
using std::divides, std::equal_to, std::greater, std::less, std::minus, std::multiplies, std::plus;
__ultima_functor(minimum, T, b < a ? b : a) __ultima_functor(maximum, T, a < b ? b : a)

}  // namespace thrust
