"""Arrays with one value everywhere, or with none yet."""

import operator
from collections.abc import Callable

import numpy

from .. import _native
from .._arguments import on_device
from .._native import ndarray
from .._records.layout import is_records
from .._typing import ArrayLike, DType, Shape
from ..cuda.device import Device
from .from_data import asarray

__all__ = [
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "identity",
    "ones",
    "ones_like",
    "zeros",
    "zeros_like",
]


def empty(
    shape: Shape, dtype: DType = float, order: str | None = "C", *, device: Device | None = None
) -> ndarray:
    """An array whose elements are not set."""
    try:
        return on_device(device, ndarray, shape, dtype, None, None, order)
    except ValueError:
        if not is_records(numpy.dtype(dtype)):
            raise
    return zeros(shape, dtype, order, device=device)


def zeros(
    shape: Shape, dtype: DType = float, order: str | None = "C", *, device: Device | None = None
) -> ndarray:
    """An array of zeros."""
    return on_device(device, _native.filled, shape, 0, dtype, order)


def ones(
    shape: Shape, dtype: DType = float, order: str | None = "C", *, device: Device | None = None
) -> ndarray:
    """An array of ones."""
    return on_device(device, _native.filled, shape, 1, dtype, order)


def full(
    shape: Shape,
    fill_value: ArrayLike,
    dtype: DType = None,
    order: str | None = "C",
    *,
    device: Device | None = None,
) -> ndarray:
    """An array with `fill_value`, a scalar or an array that broadcasts, everywhere."""
    if device is not None:
        return on_device(device, full, shape, fill_value, dtype, order)
    if numpy.isscalar(fill_value):
        dtype = numpy.array(fill_value).dtype if dtype is None else dtype
        return _native.filled(shape, fill_value, dtype, order)
    value = asarray(fill_value, dtype)
    result = zeros(shape, value.dtype, order)
    result[...] = value
    return result


def _like(
    make: Callable[..., ndarray],
    prototype: ArrayLike,
    dtype: DType,
    order: str | None,
    subok: bool | None,
    shape: Shape | None,
) -> ndarray:
    """Calls `make` for the shape, dtype and memory order of `prototype`."""
    if subok:
        raise TypeError("subok is not supported")
    if not isinstance(prototype, ndarray):
        prototype = asarray(prototype)
    dtype = prototype.dtype if dtype is None else dtype
    extents = prototype.shape if shape is None else numpy.broadcast_shapes(shape)
    order = (order or "K").upper()
    if order == "K" and len(extents) == prototype.ndim and not prototype._c_contiguous:
        axes = prototype._memory_order("K")
        result = make([extents[axis] for axis in axes], dtype, "C")
        return result.transpose([axes.index(axis) for axis in range(len(axes))])
    if order in ("A", "K"):
        order = "F" if order == "A" and prototype.flags.fnc else "C"
    return make(extents, dtype, order)


def empty_like(
    prototype: ArrayLike,
    dtype: DType = None,
    order: str | None = "K",
    subok: bool | None = None,
    shape: Shape | None = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """An array like `prototype`, whose elements are not set."""
    return on_device(device, _like, empty, prototype, dtype, order, subok, shape)


def zeros_like(
    a: ArrayLike,
    dtype: DType = None,
    order: str | None = "K",
    subok: bool | None = None,
    shape: Shape | None = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """An array of zeros with the shape, dtype and memory order of `a`."""
    return on_device(device, _like, zeros, a, dtype, order, subok, shape)


def ones_like(
    a: ArrayLike,
    dtype: DType = None,
    order: str | None = "K",
    subok: bool | None = None,
    shape: Shape | None = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """An array of ones with the shape, dtype and memory order of `a`."""
    return on_device(device, _like, ones, a, dtype, order, subok, shape)


def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DType = None,
    order: str | None = "K",
    subok: bool | None = None,
    shape: Shape | None = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """An array of `fill_value` with the shape, dtype and memory order of `a`."""
    if device is not None:
        return on_device(device, full_like, a, fill_value, dtype, order, subok, shape)
    result = _like(zeros, a, dtype, order, subok, shape)
    result[...] = fill_value if numpy.isscalar(fill_value) else asarray(fill_value)
    return result


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DType = float,
    order: str | None = "C",
    *,
    device: Device | None = None,
) -> ndarray:
    """A matrix with ones on diagonal `k`, and zeros elsewhere."""
    if device is not None:
        return on_device(device, eye, N, M, k, dtype, order)
    if order not in (None, "C", "F", "c", "f"):
        raise ValueError("order must be 'C' or 'F'")
    diagonal = _native.ramp((N, N if M is None else M), 0, (-1, 1))
    return (diagonal == operator.index(k)).astype(dtype, order)


def identity(n: int, dtype: DType = float) -> ndarray:
    """The identity matrix."""
    return eye(n, dtype=dtype)
