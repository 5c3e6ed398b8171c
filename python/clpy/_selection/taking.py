"""Reading the elements that indices or conditions pick."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy

from .._arguments import deliver, device_array, one_axis
from .._array.extend import extend
from .._creation import asarray, full, zeros
from .._elementwise import where
from .._index_maps import counting
from .._native import ndarray, result_type
from .._typing import ArrayLike, Operand
from .._ufuncs import add
from .finding import flatnonzero

__all__ = ["choose", "compress", "extract", "repeat", "select", "take", "take_along_axis"]


def take(
    a: ndarray, indices: ArrayLike, axis: int | None = None, out: ndarray | None = None
) -> ndarray:
    """The elements at `indices`, which wrap around, along an axis or among all."""
    return device_array(a).take(indices, axis, out)


def index_along_axis(a: ndarray, indices: ndarray, axis: int) -> tuple[ndarray, ...]:
    """The index that applies each line of `indices` to the same line of `a`."""
    if device_array(indices).dtype.kind not in "iu":
        raise IndexError(f"indices must be integers, not {indices.dtype}")
    axis = one_axis(axis, device_array(a).ndim)
    if indices.ndim != a.ndim:
        raise ValueError(f"indices have {indices.ndim} dimensions, but the array has {a.ndim}")
    return tuple(indices if k == axis else counting(n, k, a.ndim) for k, n in enumerate(a.shape))


def take_along_axis(a: ndarray, indices: ndarray, axis: int | None = -1) -> ndarray:
    """From each line of `a` along an axis, the elements at the same line of `indices`."""
    if axis is None:
        a, axis = device_array(a).ravel(), 0
    return a[index_along_axis(a, indices, axis)]


def limited(indices: ndarray, low: int, end: int, mode: str, error: Exception) -> ndarray:
    """Indices that are clipped to `0..end`, or checked to be in `low..end`, or left to wrap."""
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if indices.dtype.kind not in "biu" and indices.size:
        raise TypeError(f"indices must be integers, not {indices.dtype}")
    indices = indices.astype("int64", copy=False)
    if mode == "raise" and ((indices < low) | (indices >= end)).any():
        raise error
    return indices.clip(0, end - 1) if mode == "clip" else indices


def choose(a: ndarray, choices: Any, out: ndarray | None = None, mode: str = "raise") -> ndarray:
    """At each place, the element of the choice that `a` names. Mode 'raise' has to wait."""
    if not isinstance(choices, ndarray):
        options = [asarray(choice) for choice in choices]
        shape = numpy.broadcast_shapes(*(option.shape for option in options))
        dtype = result_type(*(c if numpy.isscalar(c) else asarray(c) for c in choices))
        choices = asarray([option._broadcast_to(shape) for option in options], dtype)
    a = limited(device_array(a), 0, len(choices), mode, ValueError("invalid entry in choice array"))
    shape = choices.shape[1:]
    numpy.broadcast_shapes(a.shape, shape)
    chosen = choices[(a, *(counting(n, axis, len(shape)) for axis, n in enumerate(shape)))]
    return deliver(chosen, out)


def compress(
    condition: ArrayLike, a: ndarray, axis: int | None = None, out: ndarray | None = None
) -> ndarray:
    """The slices along an axis for which `condition` is true. Waits for the device."""
    condition = asarray(condition)
    if condition.ndim != 1:
        raise ValueError("condition must be a 1-d array")
    extent = device_array(a).size if axis is None or not a.ndim else a.shape[one_axis(axis, a.ndim)]
    if condition.size > extent and condition[extent:].any():
        raise IndexError(f"the condition selects an index that is out of bounds for {extent}")
    return take(a, flatnonzero(condition), axis, out)


def extract(condition: ArrayLike, a: ndarray) -> ndarray:
    """The elements, in C order, for which `condition` is true. Waits for the device."""
    return compress(asarray(condition).ravel(), a)


def select(
    condlist: Sequence[ndarray], choicelist: Sequence[ndarray], default: Operand = 0
) -> ndarray:
    """At each place, the choice of the first condition that holds, or else `default`."""
    if len(condlist) != len(choicelist) or not len(condlist):
        raise ValueError("select needs one choice for each condition, and at least one")
    if not numpy.isscalar(default):
        raise TypeError(f"default must be a scalar, not {type(default)}")
    dtype = result_type(*map(device_array, choicelist))
    # As in CuPy, the choices decide the dtype, unless a default of a higher kind would be lost.
    if default != 0 and not numpy.can_cast(result_type(default), dtype, "same_kind"):
        dtype = result_type(dtype, default)
    result = full((), default, dtype)
    for condition, choice in zip(condlist[::-1], choicelist[::-1], strict=True):
        if device_array(condition).dtype != bool:
            raise ValueError(f"conditions must be boolean arrays, not {condition.dtype}")
        result = where(condition, choice, result)
    return result


def repeat(a: ndarray, repeats: Any, axis: int | None = None) -> ndarray:
    """Each slice along an axis, repeated. An array of counts makes this wait for the device."""
    if axis is None or device_array(a).ndim == 0:
        a = device_array(a).ravel()
    axis = one_axis(axis or 0, a.ndim)
    if isinstance(repeats, numpy.ndarray):
        raise TypeError("repeats cannot be a numpy.ndarray: use clpy.asarray to move it")
    if isinstance(repeats, Sequence):
        repeats = asarray(repeats, "int64")
    if isinstance(repeats, ndarray):
        if not numpy.can_cast(repeats.dtype, "int64"):
            raise TypeError(f"Cannot cast repeats from {repeats.dtype} to int64 safely")
        if repeats.ndim > 1:
            raise ValueError("repeats is too deep: it must have at most one dimension")
        if repeats.size != 1:
            return a.take(_repeated_indices(repeats, a.shape[axis]), axis)
        repeats = repeats.item()
    if not hasattr(repeats, "__index__") or operator.index(repeats) < 0:
        raise ValueError(f"repeats must be integers, and not negative: {repeats!r}")
    before, extent, after = a.shape[:axis], a.shape[axis], a.shape[axis + 1 :]
    spread = a.reshape(*before, extent, 1, *after)._broadcast_to((*before, extent, repeats, *after))
    return spread.copy().reshape(*before, extent * operator.index(repeats), *after)


def _repeated_indices(counts: ndarray, extent: int) -> ndarray:
    if counts.size != extent:
        raise ValueError(f"repeats and the axis must have the same length: {counts.size}, {extent}")
    ends = counts.cumsum(dtype="int64")
    total = int(where((counts < 0).any(), -1, ends[-1])) if extent else 0
    if total < 0:
        raise ValueError("repeats must not be negative")
    steps = zeros(total + 1, "int64")
    add.at(steps, ends, 1)
    return steps[:-1].cumsum()


@extend(ndarray)
class _Methods(ndarray):
    choose = choose
    repeat = repeat

    def compress(
        self, condition: ArrayLike, axis: int | None = None, out: ndarray | None = None
    ) -> ndarray:
        """The slices along an axis for which `condition` is true. Waits for the device."""
        return compress(condition, self, axis, out)
