"""Routines that ask about an array, or move it to the host."""

import sys
from types import ModuleType
from typing import Any

import numpy

from .._native import ndarray
from .._typing import ArrayLike

__all__ = ["asnumpy", "get_array_module", "isscalar", "ndim", "shape", "size"]


def asnumpy(
    a: ArrayLike,
    stream: Any = None,
    order: Any = "C",
    out: numpy.ndarray | None = None,
    *,
    blocking: bool = True,
) -> numpy.ndarray:
    """`a` as a NumPy array on the host, wherever it is now."""
    if isinstance(a, ndarray):
        return a.get(stream, order, out, blocking)
    host = numpy.asarray(a, order=order)
    if out is None:
        return host
    out[...] = host
    return out


def get_array_module(*arguments: Any) -> ModuleType:
    """`clpy` if any argument is a device array, and otherwise `numpy`."""
    return sys.modules["clpy"] if any(isinstance(x, ndarray) for x in arguments) else numpy


def shape(a: ArrayLike) -> tuple[int, ...]:
    """The extent of each axis."""
    return a.shape if isinstance(a, ndarray) else numpy.shape(a)


def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return len(shape(a))


def size(a: ArrayLike, axis: int | None = None) -> int:
    """The number of elements, in all or along one axis."""
    return numpy.size(numpy.broadcast_to(0, shape(a)), axis)


def isscalar(element: Any) -> bool:
    """Whether `element` is a number or a string, and not an array."""
    return numpy.isscalar(element)
