"""Differences between neighbours, and the derivatives and integrals that stand on them."""

import functools
import math
from typing import Any

import numpy

from .._arguments import along, device_array, inexact, one_axis, some_axes
from .._creation import asarray, empty_like
from .._elementwise import where
from .._manipulation import concatenate, moveaxis
from .._native import ndarray, result_type
from .._typing import ArrayLike, Axes
from .._ufuncs import add

__all__ = ["diff", "ediff1d", "gradient", "trapezoid", "trapz", "unwrap"]


def _neighbours(a: ndarray, axis: int) -> tuple[ndarray, ndarray]:
    return a[along(axis, None, -1)], a[along(axis, 1, None)]


def diff(
    a: ArrayLike, n: int = 1, axis: int = -1, prepend: ArrayLike = None, append: ArrayLike = None
) -> ndarray:
    """The difference of each element from the one before it along an axis, taken `n` times."""
    if n < 0:
        raise ValueError(f"the order of a difference cannot be negative, as {n} is")
    a = asarray(a)
    if n == 0:
        return a
    axis = one_axis(axis, a.ndim)
    if prepend is not None or append is not None:
        layer = (*a.shape[:axis], 1, *a.shape[axis + 1 :])
        parts = [asarray(part) for part in (prepend, a, append) if part is not None]
        a = concatenate([part if part.ndim else part._broadcast_to(layer) for part in parts], axis)
    for _ in range(min(n, a.shape[axis])):
        earlier, later = _neighbours(a, axis)
        a = later != earlier if a.dtype == bool else later - earlier
    return a


def ediff1d(arr: ndarray, to_end: ArrayLike = None, to_begin: ArrayLike = None) -> ndarray:
    """The differences of consecutive elements in C order, with any values to go around them."""
    earlier, later = _neighbours(device_array(arr).ravel(), 0)
    parts = [asarray(part) for part in (to_begin, later - earlier, to_end) if part is not None]
    return parts[0] if len(parts) == 1 else concatenate(parts, None, dtype=arr.dtype)


def trapezoid(y: ndarray, x: ndarray | None = None, dx: Any = 1.0, axis: int = -1) -> ndarray:
    """The integral along an axis of straight lines between samples at `x`, or `dx` apart."""
    own_axis = one_axis(axis, device_array(y).ndim)
    if x is not None:
        is_vector = device_array(x).ndim == 1
        dx = diff(x)[(...,) + (None,) * (y.ndim - 1 - own_axis)] if is_vector else diff(x, 1, axis)
    earlier, later = _neighbours(y, own_axis)
    return (dx * (later + earlier) / 2.0).sum(axis)


trapz = trapezoid


def unwrap(
    p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi
) -> ndarray:
    """`p` with periods added so that no step along an axis exceeds `discont`, or half of one."""
    p = asarray(p)
    steps = diff(p, axis=axis)
    dtype = result_type(steps, period)
    if dtype.kind == "u":
        raise TypeError(f"{dtype} cannot hold the negative steps that unwrap looks for")
    steps, half = steps.astype(dtype, copy=False), period // 2 if dtype.kind in "iu" else period / 2
    shortest = (steps + half) % period - half
    if 2 * half == period:
        # Half a period is as far in either direction, so it keeps its own.
        shortest = where((shortest == -half) & (steps > 0), half, shortest)
    limit = period / 2 if discont is None else discont
    is_small = abs(steps) < (math.ceil(limit) if dtype.kind == "i" else limit)
    result = p.astype(dtype)
    later = result[along(one_axis(axis, p.ndim), 1, None)]
    later[...] = later + where(is_small, 0, shortest - steps).cumsum(axis)
    return result


def gradient(f: ArrayLike, *varargs: Any, axis: Axes = None, edge_order: int = 1) -> Any:
    """The derivatives along the axes, given one spacing, or a spacing or coordinates for each."""
    f = asarray(f)
    axes = some_axes(axis, f.ndim)
    spacings = varargs or (1.0,)
    if len(spacings) == 1 and numpy.ndim(spacings[0]) == 0:
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"{len(varargs)} spacings were given for {len(axes)} axes")
    if edge_order not in (1, 2):
        raise ValueError(f"edge_order must be 1 or 2, not {edge_order}")
    if f.dtype.kind in "iu":
        f = f.astype(float)
    results = [_derivative(f, k, h, edge_order) for k, h in zip(axes, spacings, strict=True)]
    return results[0] if len(results) == 1 else tuple(results)


def _gaps(coordinates: ArrayLike, f: ndarray) -> ndarray:
    """The distances between the samples along the first axis of `f`."""
    x = asarray(coordinates)
    if x.shape != f.shape[:1]:
        raise ValueError(f"{len(f)} samples cannot have coordinates of shape {x.shape}")
    return diff(inexact(x))[(...,) + (None,) * (f.ndim - 1)]


def _derivative(f: ndarray, axis: int, spacing: Any, edge_order: int) -> ndarray:
    """The slopes of the parabolas through each three neighbours."""
    result = empty_like(f)
    out, y = moveaxis(result, axis, 0), moveaxis(f, axis, 0)
    gaps = None if numpy.ndim(spacing) == 0 else _gaps(spacing, y)
    if len(y) <= edge_order:
        raise ValueError(f"edges of order {edge_order} need more than {len(y)} samples")

    def gap(index: int | slice) -> Any:
        return spacing if gaps is None else gaps[index]

    def slope(index: int | slice) -> ndarray:
        return (y[1:][index] - y[:-1][index]) / gap(index)

    if gaps is None:
        out[1:-1] = (y[2:] - y[:-2]) / (2.0 * spacing)
    else:
        left, right = slice(None, -1), slice(1, None)
        weighted = slope(left) * gap(right) + slope(right) * gap(left)
        width = gap(left) + gap(right)
        # Even spacing leaves the middle sample out, as in NumPy, which shows when that is NaN.
        out[1:-1] = where((gaps == gaps[0]).all(), (y[2:] - y[:-2]) / width, weighted / width)
    for end, inner in ((0, 1), (-1, -2)):
        if edge_order == 1:
            out[end] = slope(end)
        else:
            near, far, inwards = gap(end), gap(inner), inner - end
            span = inwards * (near + far)
            weights = -(2 * near + far) / (near * span), span / (near * far), -near / (far * span)
            terms = [weight * y[end + k * inwards] for k, weight in enumerate(weights)]
            out[end] = functools.reduce(add, terms[::inwards])
    return result
