"""Weighted means, ranges and counts."""

from typing import Any

from .._arguments import device_array, some_axes
from .._array.extend import extend
from .._creation import asarray, full_like
from .._manipulation import moveaxis
from .._native import ndarray, result_type
from .._typing import ArrayLike, Axes
from .._ufuncs import multiply, subtract

__all__ = ["average", "count_nonzero", "ptp"]


def average(
    a: ArrayLike,
    axis: Axes = None,
    weights: ArrayLike = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """The weighted mean, and if `returned` the weights' sum. It waits to see that is not zero."""
    a = asarray(a)
    if weights is None:
        mean, total = a.mean(axis, keepdims=keepdims), None
    else:
        weights = _spread(asarray(weights), a, axis)
        dtype = result_type(a, weights, *([float] if a.dtype.kind in "biu" else []))
        total = weights.sum(axis, dtype, keepdims=keepdims)
        mean = multiply(a, weights, dtype=dtype).sum(axis, keepdims=keepdims) / total
        if (total == 0).any():
            raise ZeroDivisionError("the weights sum to zero")
    if not returned:
        return mean
    return mean, full_like(mean, a.size / max(mean.size, 1) if total is None else total)


def _spread(weights: ndarray, a: ndarray, axis: Axes) -> ndarray:
    """Weights that have the shape of `a`, or of its reduced axes, made to broadcast to it."""
    if weights.shape == a.shape:
        return weights
    if axis is None:
        raise TypeError(f"weights of shape {weights.shape} for shape {a.shape} need an axis")
    axes = some_axes(axis, a.ndim)
    if weights.shape != tuple(a.shape[k] for k in axes):
        raise ValueError(f"weights of shape {weights.shape} do not fit axes {axes} of {a.shape}")
    return moveaxis(weights[(...,) + (None,) * (a.ndim - len(axes))], range(len(axes)), axes)


def ptp(
    a: ndarray, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
) -> ndarray:
    """The largest element less the smallest, along the axes."""
    highest = device_array(a).max(axis, keepdims=keepdims)
    return subtract(highest, a.min(axis, keepdims=keepdims), out=out)


def count_nonzero(a: ndarray, axis: Axes = None, *, keepdims: bool = False) -> ndarray:
    """The number of elements along the axes that are not zero."""
    return device_array(a).astype(bool, copy=False).sum(axis, keepdims=keepdims)


@extend(ndarray)
class _Methods(ndarray):
    ptp = ptp
