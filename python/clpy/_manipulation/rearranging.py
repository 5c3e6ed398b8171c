"""The same elements in another order, or repeated."""

from collections.abc import Sequence
from typing import Any

import numpy

from .._arguments import device_array, integers, listed_axes, one_axis, some_axes
from .._creation import array
from .._index_maps import counting, remap
from .._native import ndarray
from .._typing import ArrayLike, Axes, Shape

__all__ = ["flip", "fliplr", "flipud", "roll", "rot90", "tile"]


def flip(a: ndarray, axis: Axes = None) -> ndarray:
    """A view that runs backwards along these axes; by default, along all."""
    axes = some_axes(axis, device_array(a).ndim)
    return a[tuple(slice(None, None, -1 if k in axes else 1) for k in range(a.ndim))]


def _flip_one(a: ndarray, axis: int) -> ndarray:
    if device_array(a).ndim <= axis:
        raise ValueError(f"the array needs at least {axis + 1} axes, but it has {a.ndim}")
    return flip(a, axis)


def flipud(a: ndarray) -> ndarray:
    """A view with the rows in reverse order."""
    return _flip_one(a, 0)


def fliplr(a: ndarray) -> ndarray:
    """A view with the columns in reverse order."""
    return _flip_one(a, 1)


def rot90(a: ndarray, k: int = 1, axes: Sequence[int] = (0, 1)) -> ndarray:
    """A view after `k` quarter turns, from the first of `axes` towards the second."""
    ndim = device_array(a).ndim
    if len(axes) != 2 or len({axis % ndim for axis in axes if -ndim <= axis < ndim}) != 2:
        raise ValueError(f"axes must be two different ones of the array's {ndim}, not {axes}")
    first, second = axes
    turned = flip(a, [[], [second], axes, [first]][k % 4])
    return turned.swapaxes(first, second) if k % 2 else turned


def roll(a: ndarray, shift: ArrayLike, axis: Axes = None) -> ndarray:
    """The elements moved along the axes. Those that leave at one end enter at the other."""
    ndim = device_array(a).ndim
    if axis is None and ndim != 1:
        return roll(a.ravel(), shift, 0).reshape(a.shape)
    shape, totals = a.shape, _shifts_by_axis(shift, 0 if axis is None else axis, ndim)
    if isinstance(shift, ndarray):
        rolled = remap(a, {k: (counting(shape[k], k, ndim) - totals[k]) % shape[k] for k in totals})
    else:
        rolled = a._roll([totals.get(k, 0) % (extent or 1) for k, extent in enumerate(shape)])
    return rolled.copy("F") if a._f_contiguous and not a._c_contiguous else rolled


def _shifts_by_axis(shift: Any, axis: Any, ndim: int) -> dict[int, Any]:
    if type(shift) is int and type(axis) is int:
        return {one_axis(axis, ndim): shift}
    axes = listed_axes(axis, ndim)
    if numpy.ndim(shift) > 1:
        raise ValueError("shift must be a scalar or a sequence of them")
    shifts: list[Any] = (
        list(shift.astype(int).ravel())
        if isinstance(shift, ndarray)
        else [int(each) for each in numpy.ravel(shift)]
    )
    (count,) = numpy.broadcast_shapes(len(axes), len(shifts))
    totals: dict[int, Any] = {}
    for k in range(count):
        totals[axes[k % len(axes)]] = totals.get(axes[k % len(axes)], 0) + shifts[k % len(shifts)]
    return totals


def tile(A: ArrayLike, reps: Shape) -> ndarray:
    """`A` repeated as a whole, so many times along each of the last axes."""
    counts = integers(reps)
    a = array(A, copy=None, ndmin=len(counts))
    pairs = list(zip((1,) * (a.ndim - len(counts)) + counts, a.shape, strict=True))
    single = a.reshape([n for _, extent in pairs for n in (1, extent)])
    tiles = single._broadcast_to([n for pair in pairs for n in pair])
    return tiles.copy().reshape([count * extent for count, extent in pairs])
