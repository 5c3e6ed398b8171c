"""The reductions that are methods of `ndarray`, as functions."""

import warnings
from typing import Any

from ._arguments import any_array, device_array
from ._native import ndarray
from ._typing import Axes, DType

__all__ = [
    "all",
    "alltrue",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "max",
    "mean",
    "min",
    "prod",
    "product",
    "sometrue",
    "std",
    "sum",
    "var",
]


def _freedom_lost(ddof: float, correction: float | None) -> float:
    """`correction` is the array API standard's name for `ddof`."""
    if correction is not None and ddof:
        raise ValueError("ddof and correction cannot both be given")
    return ddof if correction is None else correction


def sum(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The sum along the axes."""
    return any_array(a).sum(axis, dtype, out, keepdims)


def prod(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The product along the axes."""
    return any_array(a).prod(axis, dtype, out, keepdims)


def mean(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The arithmetic mean along the axes."""
    return any_array(a).mean(axis, dtype, out, keepdims)


def var(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float | None = None,
) -> ndarray:
    """The variance along the axes, with a divisor of `n - ddof`."""
    return any_array(a).var(axis, dtype, out, _freedom_lost(ddof, correction), keepdims)


def std(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float | None = None,
) -> ndarray:
    """The standard deviation along the axes, with a divisor of `n - ddof`."""
    return any_array(a).std(axis, dtype, out, _freedom_lost(ddof, correction), keepdims)


def max(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The largest element along the axes; NaN if there is one."""
    return any_array(a).max(axis, out, keepdims)


def min(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The smallest element along the axes; NaN if there is one."""
    return any_array(a).min(axis, out, keepdims)


def all(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """Whether every element along the axes is true."""
    return any_array(a).all(axis, out, keepdims)


def any(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """Whether some element along the axes is true."""
    return any_array(a).any(axis, out, keepdims)


def argmax(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The position of the first largest element, or of the first NaN."""
    return device_array(a).argmax(axis, out, dtype, keepdims)


def argmin(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The position of the first smallest element, or of the first NaN."""
    return device_array(a).argmin(axis, out, dtype, keepdims)


def product(*arguments: Any, **keywords: Any) -> ndarray:
    """A deprecated name for `prod`."""
    warnings.warn("product is deprecated: use prod", DeprecationWarning, stacklevel=2)
    return prod(*arguments, **keywords)


amax, amin, alltrue, sometrue = max, min, all, any
