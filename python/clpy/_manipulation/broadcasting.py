"""Views that repeat elements without copying them."""

import math

import numpy

from .._arguments import device_array
from .._native import ndarray
from .._typing import Shape

__all__ = ["broadcast", "broadcast_arrays", "broadcast_to"]


def broadcast_to(array: ndarray, shape: Shape) -> ndarray:
    """A view of `array` that is stretched to `shape`."""
    return device_array(array)._broadcast_to(shape)


def broadcast_arrays(*args: ndarray) -> tuple[ndarray, ...]:
    """Views of the arrays that are stretched to one shape."""
    return broadcast(*map(device_array, args)).values


class broadcast:
    """The joint `shape` of some arrays, and as `values` each of them stretched to it."""

    def __init__(self, *arrays: ndarray) -> None:
        self.shape = numpy.broadcast_shapes(*map(numpy.shape, arrays))
        self.size = math.prod(self.shape)
        self.nd = self.ndim = len(self.shape)
        self.values = tuple(
            a if numpy.shape(a) == self.shape or numpy.isscalar(a) else broadcast_to(a, self.shape)
            for a in arrays
        )
