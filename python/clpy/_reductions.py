"""The reductions that are methods of `ndarray`, as functions."""

from ._native import ndarray
from ._typing import Axes, DType

__all__ = [
    "all",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "max",
    "mean",
    "min",
    "prod",
    "std",
    "sum",
    "var",
]


def _array(a: ndarray) -> ndarray:
    if not isinstance(a, ndarray):
        raise TypeError(f"Unsupported type {type(a)}: use clpy.asarray to move it to the device")
    return a


def sum(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The sum along the axes."""
    return _array(a).sum(axis, dtype, out, keepdims)


def prod(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The product along the axes."""
    return _array(a).prod(axis, dtype, out, keepdims)


def mean(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The arithmetic mean along the axes."""
    return _array(a).mean(axis, dtype, out, keepdims)


def var(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> ndarray:
    """The variance along the axes, with a divisor of `n - ddof`."""
    return _array(a).var(axis, dtype, out, ddof, keepdims)


def std(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> ndarray:
    """The standard deviation along the axes, with a divisor of `n - ddof`."""
    return _array(a).std(axis, dtype, out, ddof, keepdims)


def max(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The largest element along the axes; NaN if there is one."""
    return _array(a).max(axis, out, keepdims)


def min(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The smallest element along the axes; NaN if there is one."""
    return _array(a).min(axis, out, keepdims)


def all(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """Whether every element along the axes is true."""
    return _array(a).all(axis, out, keepdims)


def any(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """Whether some element along the axes is true."""
    return _array(a).any(axis, out, keepdims)


def argmax(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The position of the first largest element, or of the first NaN."""
    return _array(a).argmax(axis, out, dtype, keepdims)


def argmin(
    a: ndarray,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
) -> ndarray:
    """The position of the first smallest element, or of the first NaN."""
    return _array(a).argmin(axis, out, dtype, keepdims)


amax, amin = max, min
