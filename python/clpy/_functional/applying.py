"""Functions of arrays, applied to parts of one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy

from .._arguments import device_array, integers, one_axis
from .._creation import asarray, empty, zeros_like
from .._manipulation import copyto, expand_dims, moveaxis
from .._native import ndarray
from .._typing import ArrayLike, Shape

__all__ = ["apply_along_axis", "apply_over_axes", "piecewise"]


def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: ndarray, *args: Any, **kwargs: Any
) -> ndarray:
    """Calls `func1d` on each line along an axis. The axes of its result replace that one."""
    axis = one_axis(axis, device_array(arr).ndim)
    lines, results = moveaxis(arr, axis, -1), None
    for index in numpy.ndindex(lines.shape[:-1]):
        value = asarray(func1d(lines[index], *args, **kwargs))
        if results is None:
            results = empty(lines.shape[:-1] + value.shape, value.dtype)
        results[index] = value
    if results is None:
        raise ValueError(f"shape {arr.shape} has no lines along axis {axis} to apply a function to")
    added = range(arr.ndim - 1, results.ndim)
    return moveaxis(results, added, range(axis, axis + len(added)))


def apply_over_axes(func: Callable[[ndarray, int], ndarray], a: ArrayLike, axes: Shape) -> ndarray:
    """Calls `func(array, axis)` for each axis in turn, and puts back an axis that it drops."""
    a = asarray(a)
    for axis in integers(axes):
        axis, ndim = one_axis(axis, a.ndim), a.ndim
        a = func(a, axis)
        if a.ndim not in (ndim, ndim - 1):
            raise ValueError(f"the function turned {ndim} axes into {a.ndim}")
        a = a if a.ndim == ndim else expand_dims(a, axis)
    return a


def piecewise(x: ndarray, condlist: Any, funclist: Sequence[Any]) -> ndarray:
    """For each element, the value of the last condition that holds; else a spare last, or zero."""
    is_single = not isinstance(condlist, list | tuple) and numpy.ndim(condlist) == 0
    conditions = [condlist] if is_single else list(condlist)
    if len(funclist) - len(conditions) not in (0, 1):
        raise ValueError(f"{len(conditions)} conditions cannot have {len(funclist)} values")
    if any(map(callable, funclist)):
        raise NotImplementedError("piecewise takes values and not functions: use where")
    result = zeros_like(x, order="C")
    for otherwise in funclist[len(conditions) :]:
        copyto(result, otherwise, "unsafe")
    for condition, value in zip(conditions, funclist, strict=False):
        copyto(result, value, "unsafe", asarray(condition, bool))
    return result
