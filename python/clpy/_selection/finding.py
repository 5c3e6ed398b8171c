"""Where elements are not zero. Their count is a shape, so these wait for the device."""

from .._arguments import device_array
from .._native import ndarray

__all__ = ["argwhere", "flatnonzero", "nonzero"]


def nonzero(a: ndarray) -> tuple[ndarray, ...]:
    """The indices along each axis of the elements that are not zero."""
    return device_array(a).nonzero()


def flatnonzero(a: ndarray) -> ndarray:
    """The positions, in C order, of the elements that are not zero."""
    return device_array(a).ravel().nonzero()[0]


def argwhere(a: ndarray) -> ndarray:
    """The index of each element that is not zero, as a row."""
    columns = device_array(a).reshape(a.shape or 1).nonzero()
    rows = ndarray((columns[0].size, a.ndim), "int64")
    for axis in range(a.ndim):
        rows[:, axis] = columns[axis]
    return rows
