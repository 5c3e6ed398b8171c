// Bessel functions of whole order.
// On demand: j0 j1 jn y0 y1 yn bessel
#pragma once
#include <ultima/special.h>
#pragma clang force_cuda_host_device begin

namespace __ultima_shared {
// Shared: j0 j1 jn y0 y1 yn i0 i1
}

__ultima_special(j0, __ultima_shared::j0) __ultima_special(j1, __ultima_shared::j1)
__ultima_special(y0, __ultima_shared::y0) __ultima_special(y1, __ultima_shared::y1)
__ultima_special(cyl_bessel_i0, __ultima_shared::i0) __ultima_special(cyl_bessel_i1, __ultima_shared::i1)

// CUDA has no negative orders.
#define __ultima_of_order(T, name, f) \
    inline T name##f(int order, T x) { return order < 0 ? T(__builtin_nanf("")) : __ultima_shared::name<T>(order, x); }
__ultima_of_order(float, jn, f) __ultima_of_order(float, jn, ) __ultima_of_order(double, jn, )
__ultima_of_order(float, yn, f) __ultima_of_order(float, yn, ) __ultima_of_order(double, yn, )

#pragma clang force_cuda_host_device end
