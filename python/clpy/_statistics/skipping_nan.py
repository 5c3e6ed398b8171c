"""Reductions that pass over NaN."""

import warnings

import numpy

from .._arguments import deliver, device_array
from .._elementwise import where, without_nan
from .._native import ndarray, ufunc
from .._typing import Axes, DType
from .._ufuncs import fmax, fmin, isnan, sqrt

__all__ = [
    "nanargmax",
    "nanargmin",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanprod",
    "nanstd",
    "nansum",
    "nanvar",
]

_squared_magnitude = ufunc("squared_magnitude")


def _is_exact(a: ndarray) -> bool:
    return device_array(a).dtype.kind in "biu"


def nansum(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The sum along the axes, with NaN counted as zero."""
    return without_nan(a, 0).sum(axis, dtype, out, keepdims)


def nanprod(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The product along the axes, with NaN counted as one."""
    return without_nan(a, 1).prod(axis, dtype, out, keepdims)


def _widened(a: ndarray, dtype: DType) -> ndarray:
    """`a` in a dtype that is fit to accumulate in, and as precise as `dtype`."""
    if dtype is not None and numpy.dtype(dtype).kind in "biu":
        raise TypeError(f"the statistics of {a.dtype} need an inexact dtype, not {dtype}")
    return a.astype(numpy.result_type(a.dtype, "f", "f" if dtype is None else dtype), copy=False)


def _count(a: ndarray, axis: Axes, keepdims: bool) -> ndarray:
    return (~isnan(a)).sum(axis, keepdims=keepdims).astype(a.real.dtype)


def nanmean(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The mean along the axes of the elements that are not NaN."""
    if _is_exact(a):
        return a.mean(axis, dtype, out, keepdims)
    x = _widened(a, dtype)
    mean = nansum(x, axis, keepdims=keepdims) / _count(x, axis, keepdims)
    return deliver(mean.astype(a.dtype if dtype is None else dtype, copy=False), out)


def nanvar(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> ndarray:
    """The variance along the axes of the elements that are not NaN."""
    if _is_exact(a):
        return a.var(axis, dtype, out, ddof, keepdims)
    x = _widened(a, dtype)
    squares = where(isnan(x), 0, _squared_magnitude(x - nanmean(x, axis, keepdims=True)))
    freedom = _count(x, axis, keepdims) - float(ddof)
    variance = where(freedom > 0, squares.sum(axis, keepdims=keepdims) / freedom, numpy.nan)
    return deliver(variance.astype(a.real.dtype if dtype is None else dtype, copy=False), out)


def nanstd(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> ndarray:
    """The standard deviation along the axes of the elements that are not NaN."""
    return deliver(sqrt(nanvar(a, axis, dtype, None, ddof, keepdims)), out)


def _extreme(best: ufunc, a: ndarray, axis: Axes, out: ndarray | None, keepdims: bool) -> ndarray:
    result = best.reduce(device_array(a), axis, None, out, keepdims)
    if not _is_exact(a) and isnan(result).any():
        warnings.warn("All-NaN slice encountered", RuntimeWarning, stacklevel=3)
    return result


def nanmax(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The largest number along the axes. It waits, to warn where there is only NaN."""
    return _extreme(fmax, a, axis, out, keepdims)


def nanmin(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The smallest number along the axes. It waits, to warn where there is only NaN."""
    return _extreme(fmin, a, axis, out, keepdims)


def _is_extreme(best: ufunc, a: ndarray, axis: Axes) -> ndarray:
    # An infinity cannot stand in for NaN, since it would tie with a real one.
    return device_array(a) == best.reduce(a, axis, keepdims=True)


def nanargmax(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The position of the first largest number; zero where there is only NaN."""
    return _is_extreme(fmax, a, axis).argmax(axis, out, dtype, keepdims)


def nanargmin(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The position of the first smallest number; zero where there is only NaN."""
    return _is_extreme(fmin, a, axis).argmax(axis, out, dtype, keepdims)
