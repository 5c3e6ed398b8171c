"""Sums of products over pairs of axes."""

import math
import operator
from collections.abc import Sequence

import numpy

from .._arguments import deliver, device_array, one_axis, some_axes
from .._array.extend import extend
from .._native import matmul, ndarray
from .._typing import Operand, Shape
from .._ufuncs import multiply

__all__ = ["dot", "inner", "tensordot", "vdot"]


def tensordot(a: ndarray, b: ndarray, axes: int | Sequence[Shape] = 2) -> ndarray:
    """Contracts these axes of `a` with those of `b`; for a number, `a`'s last with `b`'s first."""
    if not isinstance(axes, Sequence):
        if operator.index(axes) > 0:
            one_axis(-axes, device_array(a).ndim)
        axes = range(-axes, 0), range(axes)
    if len(axes) != 2:
        raise ValueError("axes must be a number, or the axes of a and the axes of b")
    ours, theirs = (
        some_axes(axes[0], device_array(a).ndim),
        some_axes(axes[1], device_array(b).ndim),
    )
    shared = [a.shape[axis] for axis in ours]
    if shared != [b.shape[axis] for axis in theirs]:
        raise ValueError(
            f"axes {ours} of shape {a.shape} do not match axes {theirs} of shape {b.shape}"
        )
    a = a.transpose([*(axis for axis in range(a.ndim) if axis not in ours), *ours])
    b = b.transpose([*theirs, *(axis for axis in range(b.ndim) if axis not in theirs)])
    rows, columns = a.shape[: a.ndim - len(shared)], b.shape[len(shared) :]
    n, k, m = map(math.prod, (rows, shared, columns))
    return matmul(a.reshape(n, k), b.reshape(k, m)).reshape(rows + columns)


def dot(a: Operand, b: Operand, out: ndarray | None = None) -> ndarray:
    """Contracts the last axis of `a` with the second last, or only, axis of `b`."""
    if isinstance(a, ndarray) and isinstance(b, ndarray) and a.ndim > 0 and 0 < b.ndim <= 2:
        result = matmul(a, b)
    elif numpy.ndim(a) == 0 or numpy.ndim(b) == 0:
        result = multiply(a, b)
    else:
        result = tensordot(device_array(a), device_array(b), (-1, max(numpy.ndim(b) - 2, 0)))
    if out is not None and not (device_array(out)._c_contiguous and out.dtype == result.dtype):
        raise ValueError(f"the output of dot must be a C-contiguous array of {result.dtype}")
    return deliver(result, out)


def inner(a: Operand, b: Operand) -> ndarray:
    """Contracts the last axes of `a` and `b`."""
    if numpy.ndim(a) == 0 or numpy.ndim(b) == 0:
        return multiply(a, b)
    return tensordot(device_array(a), device_array(b), (-1, -1))


def vdot(a: ndarray, b: ndarray) -> ndarray:
    """The sum of `conj(a) * b` over all the elements, in C order."""
    return tensordot(device_array(a).conj().ravel(), device_array(b).ravel(), 1)


@extend(ndarray)
class _Methods(ndarray):
    dot = dot
