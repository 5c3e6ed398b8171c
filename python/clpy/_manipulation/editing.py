"""Copies with elements added or removed."""

import math
from typing import Any

import numpy

from .._arguments import device_array, integers, one_axis
from .._creation import asarray, ones, zeros
from .._index_maps import counting, remap
from .._native import ndarray, ufunc
from .._typing import ArrayLike, Shape
from .joining import concatenate, stack
from .rearranging import tile

__all__ = ["append", "delete", "resize", "trim_zeros"]

_where = ufunc("where")


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> ndarray:
    """`arr` and then `values`, along an axis. `None` flattens both."""
    return concatenate([asarray(arr), asarray(values)], axis)


def delete(arr: ndarray, indices: Any, axis: int | None = None) -> ndarray:
    """`arr` without the entries along an axis that an index, a slice or a mask selects."""
    arr = device_array(arr).ravel() if axis is None else device_array(arr)
    axis = one_axis(axis or 0, arr.ndim)
    extent = arr.shape[axis]
    if isinstance(indices, ndarray):
        return arr.compress(_kept(indices, extent), axis)
    if isinstance(indices, slice | int | numpy.integer) and not isinstance(indices, bool):
        try:
            gone = range(extent)[indices]
        except IndexError:
            raise IndexError(f"index {indices} is out of bounds for {extent} entries") from None
        gone = range(gone, gone + 1) if isinstance(gone, int) else gone
        if len(gone) <= 1 or abs(gone.step) == 1:
            first = min(gone[0], gone[-1]) if gone else 0
            index = counting(extent - len(gone), axis, arr.ndim)
            return remap(arr, {axis: _where(index < first, index, index + len(gone))})
    # Indices that are on the host tell the result's shape without waiting for the device.
    survivors = numpy.delete(numpy.arange(extent), indices)
    return arr.take(asarray(survivors), axis)


def _kept(selection: ndarray, extent: int) -> ndarray:
    if selection.dtype != bool:
        kept = ones(extent, bool)
        if selection.size:
            kept[selection] = False
        return kept
    if selection.shape != (extent,):
        raise ValueError(f"a mask for {extent} entries cannot have shape {selection.shape}")
    return ~selection


def resize(a: ArrayLike, new_shape: Shape) -> ndarray:
    """The elements of `a` in C order, repeated or cut short to fill a new shape."""
    a, shape = asarray(a), integers(new_shape)
    size = math.prod(shape)
    if a.size == 0 or min(shape, default=1) <= 0:
        return zeros(shape, a.dtype)
    return tile(a.ravel()[:size], -(-size // a.size))[:size].reshape(shape)


def trim_zeros(filt: ndarray, trim: str = "fb") -> ndarray:
    """A view without the zeros at the front (`f`) and back (`b`). It waits for the values."""
    ends = trim.lower()
    if not set(ends) <= {"f", "b"}:
        raise ValueError(f"trim may hold only 'f' and 'b', not {trim!r}")
    if device_array(filt).ndim > 1:
        raise NotImplementedError("only vectors can be trimmed")
    if filt.ndim == 0 or filt.size == 0:
        return filt
    index, is_zero = counting(filt.size, 0, 1), filt == 0
    bounds = _where(is_zero, filt.size, index).min(), _where(is_zero, 0, index + 1).max()
    start, stop = stack(bounds).tolist()
    return filt[start if "f" in ends else None : stop if "b" in ends else None]
