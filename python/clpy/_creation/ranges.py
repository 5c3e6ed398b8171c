"""Evenly spaced values. They take no memory until something needs them there."""

import math
import operator
from typing import Any

import numpy

from .. import _native
from .._arguments import on_device, one_axis
from .._native import ndarray, ufunc
from .._typing import ArrayLike, DType
from ..cuda.device import Device
from .from_data import asarray

__all__ = ["arange", "linspace", "logspace"]

_floor, _where = ufunc("floor"), ufunc("where")


def arange(
    start: Any,
    stop: Any = None,
    step: Any = 1,
    dtype: DType = None,
    *,
    device: Device | None = None,
) -> ndarray:
    """The values from `start` up to, but not including, `stop`."""
    if device is not None:
        return on_device(device, arange, start, stop, step, dtype)
    if stop is None:
        start, stop = 0, start
    bounds = [x.item() if hasattr(x, "item") else x for x in (start, stop, step)]
    start, stop, step = bounds = [*bounds[:2], 1 if step is None else bounds[2]]
    is_whole = all(isinstance(x, int) for x in bounds)
    dtype = numpy.dtype((int if is_whole else float) if dtype is None else dtype)
    count = max(-((start - stop) // step) if is_whole else math.ceil((stop - start) / step), 0)

    if dtype.kind == "b" and count > 2:
        raise TypeError("arange() gives at most two booleans")
    if dtype.kind in "biu":
        # Like NumPy, this truncates the first two values and steps by their difference.
        first, second = int(start), int(start + step)
        if count and dtype.kind != "b":
            dtype.type(first)  # Raises OverflowError for a start that does not fit.
        first, step = ((x + 2**63) % 2**64 - 2**63 for x in (first, second - first))
        return _native.ramp(count, first, step).astype(dtype, copy=False)
    values = _native.ramp(count, 0, 1).astype(numpy.promote_types(dtype, "f")) * step + start
    return values.astype(dtype, copy=False)


def _stays_single(dtype: numpy.dtype[Any]) -> bool:
    """Whether values that end as `dtype` are found in float32, to spare software float64."""
    return dtype.char in "eEfF" and not Device().capabilities["fp64"]


def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DType = None,
    axis: int = 0,
    *,
    device: Device | None = None,
) -> Any:
    """`num` evenly spaced values from `start` to `stop`, which may be arrays."""
    if device is not None:
        return on_device(device, linspace, start, stop, num, endpoint, retstep, dtype, axis)
    num = operator.index(num)
    if num < 0:
        raise ValueError(f"the number of samples, {num}, must not be negative")
    start, stop = (x if numpy.isscalar(x) else asarray(x) for x in (start, stop))
    working = _native.result_type(start, stop, 1.0)
    dtype = working if dtype is None else numpy.dtype(dtype)
    if _stays_single(dtype):
        working = numpy.dtype("F" if working.kind == "c" else "f")
    first, last = (asarray(x, working) for x in (start, stop))

    span, intervals = last - first, num - 1 if endpoint else num
    position = _native.ramp((num,) + (1,) * span.ndim, 0, (1,) + (0,) * span.ndim)
    count = position.astype(working)
    if intervals > 0:
        step = span / intervals
        # A step that underflows would lose the whole span.
        values = _where(step == 0, count / intervals * span, count * step) + first
        if endpoint:
            values = _where(position == intervals, last, values)
    else:
        values = count * span + first
    if dtype.kind in "iu":
        values = _floor(values)

    axes = list(range(1, values.ndim))
    axes.insert(one_axis(axis, values.ndim), 0)
    values = (values.transpose(axes) if axis else values).astype(dtype, copy=False)
    if not retstep:
        return values
    if intervals <= 0:
        return values, math.nan
    has_arrays = isinstance(start, ndarray) or isinstance(stop, ndarray)
    return values, step if has_arrays else (stop - start) / intervals


def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: DType = None,
    axis: int = 0,
) -> ndarray:
    """`base` raised to `num` evenly spaced powers."""
    narrow = dtype is not None and _stays_single(numpy.dtype(dtype))
    powers = linspace(start, stop, num, endpoint, dtype="f" if narrow else None, axis=axis)
    values = base**powers
    return values if dtype is None else values.astype(dtype, copy=False)
