"""What a user's type checker must make of the packages. mypy reads this file; nothing runs it."""

from typing import Any, assert_type

import numpy as np

import clpy as cp
import clpyx

x = cp.ones(3)
assert_type(x, cp.ndarray)
assert_type((2 * x + 1).clip(0, 2).round().argsort()[::-1], cp.ndarray)
assert_type(x.get(), np.ndarray)
assert_type(x.device, cp.cuda.Device)
assert_type(x.data.ptr, int)
assert_type(x.flags.c_contiguous, bool)
assert_type(list(x), list[cp.ndarray])
assert_type(cp.add, cp.ufunc)

# The subpackages that are imported on first use.
assert_type(cp.linalg.norm(x), cp.ndarray)
assert_type(cp.linalg.norm(x).item(), Any)
assert_type(cp.fft.rfft(x), cp.ndarray)
assert_type(cp.random.rand(3), cp.ndarray)
assert_type(cp.random.default_rng(1), cp.random.Generator)
assert_type(clpyx.scipy.ndimage.gaussian_filter(x, 1.5), cp.ndarray)
assert_type(clpyx.scipy.special.erf, cp.ufunc)

# Mistakes are caught: mypy reports an ignore that is not needed.
x.shapes  # type: ignore[attr-defined]  # noqa: B018
cp.once(3)  # type: ignore[attr-defined]
cp.linalg.norm()  # type: ignore[call-arg]
x.ndim = 2  # type: ignore[misc]
