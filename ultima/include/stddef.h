// The basic types. The prelude has `size_t`, `NULL`, `offsetof` and `assert`.
// Also: cstddef cuda/std/cstddef assert.h cassert cuda/std/cassert stdbool.h
#pragma once
#include <ultima/std.h>

namespace __ultima_std {
using ::ptrdiff_t, ::size_t;
using nullptr_t = decltype(nullptr);
enum class byte : unsigned char {};
}
