"""Running sums and products."""

import warnings

from ._arguments import along, device_array, one_axis
from ._creation import full
from ._elementwise import without_nan
from ._native import ndarray, ufunc
from ._typing import DType
from ._ufuncs import add, multiply

__all__ = [
    "cumprod",
    "cumproduct",
    "cumsum",
    "cumulative_prod",
    "cumulative_sum",
    "nancumprod",
    "nancumsum",
]


def cumsum(
    a: ndarray, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """The running sums along an axis, or through all elements."""
    return device_array(a).cumsum(axis, dtype, out)


def cumprod(
    a: ndarray, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """The running products along an axis, or through all elements."""
    return device_array(a).cumprod(axis, dtype, out)


def cumproduct(
    a: ndarray, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """An old name of `cumprod`."""
    warnings.warn("cumproduct is deprecated; use cumprod", DeprecationWarning, stacklevel=2)
    return cumprod(a, axis, dtype, out)


def nancumsum(
    a: ndarray, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """The running sums, with NaN counted as zero."""
    return cumsum(without_nan(a, 0), axis, dtype, out)


def nancumprod(
    a: ndarray, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """The running products, with NaN counted as one."""
    return cumprod(without_nan(a, 1), axis, dtype, out)


def cumulative_sum(
    x: ndarray,
    /,
    *,
    axis: int | None = None,
    dtype: DType = None,
    out: ndarray | None = None,
    include_initial: bool = False,
) -> ndarray:
    """The running sums along an axis, after a zero if `include_initial`."""
    return _cumulative(add, 0 if include_initial else None, x, axis, dtype, out)


def cumulative_prod(
    x: ndarray,
    /,
    *,
    axis: int | None = None,
    dtype: DType = None,
    out: ndarray | None = None,
    include_initial: bool = False,
) -> ndarray:
    """The running products along an axis, after a one if `include_initial`."""
    return _cumulative(multiply, 1 if include_initial else None, x, axis, dtype, out)


def _cumulative(
    op: ufunc, initial: int | None, x: ndarray, axis: int | None, dtype: DType, out: ndarray | None
) -> ndarray:
    if device_array(x).ndim > 1 and axis is None:
        raise ValueError("an axis is required for an array of more than one dimension")
    x = x.reshape(x.shape or 1)
    axis = one_axis(axis or 0, x.ndim)
    if initial is not None:
        shape = list(x.shape)
        shape[axis] += 1
        padded = full(shape, initial, x.dtype)
        padded[along(axis, 1, None)] = x
        x = padded
    return op.accumulate(x, axis, dtype, out)
