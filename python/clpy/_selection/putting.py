"""Writing the elements that indices or conditions pick."""

import warnings
from typing import Any

import numpy

from .._arguments import device_array
from .._array.extend import extend
from .._creation import asarray
from .._elementwise import where
from .._native import ndarray, ramp, ufunc
from .._typing import ArrayLike
from .._ufuncs import add, maximum, minimum
from .finding import flatnonzero
from .taking import index_along_axis, limited

__all__ = ["place", "put", "put_along_axis", "putmask"]


def _cycled(values: ndarray, count: int) -> ndarray:
    """`count` elements, from `values` over and over."""
    if values.size == 1:
        return values.reshape(())._broadcast_to(count)
    return values.ravel() if values.size == count else values.take(ramp(count, 0, 1))


def put(a: ndarray, ind: ArrayLike, v: ArrayLike, mode: str = "wrap") -> None:
    """Writes `v`, repeated as needed, at positions in C order. Mode 'raise' has to wait."""
    error = IndexError(f"an index is out of bounds for an array of size {device_array(a).size}")
    positions = limited(asarray(ind).ravel(), -a.size, a.size, mode, error)
    values = asarray(v, a.dtype)
    if values.size:
        flat = a.ravel()
        flat[positions] = _cycled(values, positions.size)
        if flat.base is None:
            a[...] = flat.reshape(a.shape)


def put_along_axis(arr: ndarray, indices: ndarray, values: ArrayLike, axis: int | None) -> None:
    """Writes into each line of `arr` along an axis, at the same line of `indices`."""
    if axis is not None:
        arr[index_along_axis(arr, indices, axis)] = values
    elif device_array(indices).ndim == 1:
        put(arr, indices, values)
    else:
        raise ValueError("with axis=None, indices must have a single dimension")


def place(arr: ndarray, mask: ArrayLike, vals: ArrayLike) -> None:
    """Writes `vals` in turn, repeated as needed, where `mask` is true. Waits for the device."""
    mask, vals = asarray(mask), asarray(vals)
    if mask.size != device_array(arr).size:
        raise ValueError(f"the mask has {mask.size} elements, but the array has {arr.size}")
    positions = flatnonzero(mask)
    if positions.size and not vals.size:
        raise ValueError("Cannot insert from an empty array")
    put(arr, positions, vals)


def putmask(a: ndarray, mask: ndarray, values: ArrayLike) -> None:
    """Where `mask` is true, writes the element at the same position of `values`, repeated."""
    if device_array(mask).shape != device_array(a).shape:
        raise ValueError(f"the mask has shape {mask.shape}, but the array has {a.shape}")
    mask = mask.astype(bool, copy=False)
    if numpy.isscalar(values):
        a[mask] = values
    elif not numpy.can_cast(device_array(values).dtype, a.dtype):
        raise TypeError(f"Cannot cast values from {values.dtype} to {a.dtype} safely")
    elif values.size:
        a[...] = where(mask, _cycled(values, a.size).reshape(a.shape), a)


def _deprecated_scatter(op: ufunc, a: ndarray, slices: Any, value: Any) -> None:
    warnings.warn(f"this method is deprecated; use {op.__name__}.at", DeprecationWarning, 3)
    op.at(a, slices, value)


@extend(ndarray)
class _Methods(ndarray):
    def put(self, indices: ArrayLike, values: ArrayLike, mode: str = "wrap") -> None:
        """Writes `values`, repeated as needed, at positions in C order."""
        put(self, indices, values, mode)

    def scatter_add(self, slices: Any, value: Any) -> None:
        """An old spelling of `add.at`."""
        _deprecated_scatter(add, self, slices, value)

    def scatter_max(self, slices: Any, value: Any) -> None:
        """An old spelling of `maximum.at`."""
        _deprecated_scatter(maximum, self, slices, value)

    def scatter_min(self, slices: Any, value: Any) -> None:
        """An old spelling of `minimum.at`."""
        _deprecated_scatter(minimum, self, slices, value)
