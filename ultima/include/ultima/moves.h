// The parts of `std` that NVRTC has without an include.
// On demand: std::move std::forward initializer_list
#pragma once
#include <initializer_list>
#include <ultima/std.h>

namespace __ultima_std {

using ::std::initializer_list;

template <class T> constexpr __remove_reference_t(T) &&move(T &&x) { return static_cast<__remove_reference_t(T) &&>(x); }
template <class T> constexpr T &&forward(__remove_reference_t(T) &x) { return static_cast<T &&>(x); }
template <class T> constexpr T &&forward(__remove_reference_t(T) &&x) { return static_cast<T &&>(x); }

}  // namespace __ultima_std
