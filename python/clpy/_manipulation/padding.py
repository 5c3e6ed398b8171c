"""Borders around an array."""

import sys
from collections.abc import Callable
from typing import Any

import numpy

from .._arguments import along, device_array
from .._array.routines import asnumpy
from .._creation import linspace
from .._index_maps import counting, remap
from .._native import ndarray, ufunc
from .axes import moveaxis
from .joining import concatenate

__all__ = ["pad"]

_clip, _rint, _where = ufunc("clip"), ufunc("rint"), ufunc("where")

Pairs = list[list[Any]]
"""For each axis, one value for the border before the array and one for the border after it."""

_STATISTICS = {"maximum": "max", "minimum": "min", "mean": "mean", "median": "median"}
_OPTIONS = {
    "constant": "constant_values",
    "linear_ramp": "end_values",
    **dict.fromkeys(["edge", "empty", "wrap"]),
    **dict.fromkeys(["reflect", "symmetric"], "reflect_type"),
    **dict.fromkeys(_STATISTICS, "stat_length"),
}


def pad(array: ndarray, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> ndarray:
    """`array` with borders of the given widths, which `mode` fills as it does in NumPy."""
    a = device_array(array)
    if type(pad_width) is not int and numpy.asarray(pad_width).dtype.kind not in "iu":
        raise TypeError("pad_width must hold integers")
    widths = _pairs(pad_width, a.ndim)
    if any(min(pair) < 0 for pair in widths):
        raise ValueError("pad_width cannot be negative")
    if callable(mode):
        return _by_function(a, widths, mode, kwargs)
    if not isinstance(mode, str) or mode not in _OPTIONS:
        raise ValueError(f"mode {mode!r} is not one of {', '.join(sorted(_OPTIONS))}")
    if unknown := set(kwargs) - {_OPTIONS[mode]}:
        raise ValueError(f"mode {mode!r} does not take {', '.join(sorted(unknown))}")
    option = kwargs.get(_OPTIONS[mode] or "")

    if mode == "constant":
        return _with_constants(a, widths, 0 if option is None else option)
    if mode != "empty" and any(n == 0 and any(w) for n, w in zip(a.shape, widths, strict=True)):
        raise ValueError(f"an empty axis has no elements from which to fill a {mode!r} border")
    if mode == "empty" or a.size == 0:
        return _framed(a, widths)
    if mode == "linear_ramp":
        return _grown(a, widths, _ramp, _pairs(0 if option is None else option, a.ndim))
    if mode in _STATISTICS:
        return _grown(a, widths, _statistic(_STATISTICS[mode]), _pairs(option, a.ndim))
    if option == "odd":
        return _grown(a, widths, _point_reflection, _pairs(mode, a.ndim))
    return _with_own_elements(a, widths, mode)


def _pairs(values: Any, ndim: int) -> Pairs:
    if type(values) is int:
        return [[values, values]] * ndim
    host = asnumpy(values)
    try:
        return numpy.broadcast_to(host, (ndim, 2)).tolist()
    except ValueError:
        raise ValueError(f"shape {host.shape} does not give a pair for {ndim} axes") from None


def _interior(a: ndarray, widths: Pairs) -> tuple[slice, ...]:
    return tuple(slice(start, start + n) for n, (start, _) in zip(a.shape, widths, strict=True))


def _framed(
    a: ndarray, widths: Pairs, border: Callable[[int, int, int], Any] | None = None
) -> ndarray:
    """`a` in a frame. `border(axis, side, width)` also fills the corners with earlier axes."""
    shape = [n + sum(pair) for n, pair in zip(a.shape, widths, strict=True)]
    result = ndarray(shape, a.dtype, order="F" if a.flags.fnc else "C")
    interior = _interior(a, widths)
    result[interior] = a
    for axis, inside in enumerate(interior):
        for side, span in enumerate([(None, inside.start), (inside.stop, None)]):
            if border and (width := widths[axis][side]):
                result[along(axis, *span) + interior[axis + 1 :]] = border(axis, side, width)
    return result


def _with_constants(a: ndarray, widths: Pairs, values: Any) -> ndarray:
    if isinstance(values, ndarray) and values.ndim == 0:
        return _framed(a, widths, lambda *_: values)
    pairs: numpy.ndarray = numpy.asarray(_pairs(values, a.ndim))
    return _framed(a, widths, lambda axis, side, _: pairs[axis, side].astype(a.dtype))


def _folded(index: ndarray, extent: int, mode: str) -> ndarray:
    """The index inside an axis that stands for one outside it."""
    if mode == "edge" or extent == 1:
        return _clip(index, 0, extent - 1)
    if mode == "wrap":
        return index % extent
    repeats_edge = int(mode == "symmetric")
    period = 2 * (extent - 1 + repeats_edge)
    phase = index % period
    return _where(phase < extent, phase, period - repeats_edge - phase)


def _outside(a: ndarray, axis: int, side: int, width: int) -> ndarray:
    return counting(width, axis, a.ndim, a.shape[axis] if side else -width)


def _with_own_elements(a: ndarray, widths: Pairs, mode: str) -> ndarray:
    def border(axis: int, side: int, width: int) -> ndarray:
        indices = {
            k: counting(a.shape[k] + before + after, k, a.ndim, -before)
            for k, (before, after) in enumerate(widths[:axis])
        }
        indices[axis] = _outside(a, axis, side, width)
        return remap(a, {k: _folded(index, a.shape[k], mode) for k, index in indices.items()})

    return _framed(a, widths, border)


def _grown(a: ndarray, widths: Pairs, border: Callable[..., ndarray], options: Pairs) -> ndarray:
    """Pads one axis after another, for the modes whose corners depend on earlier borders."""
    order = "F" if a.flags.fnc else "C"
    for axis, pair in enumerate(widths):
        parts = [a]
        for side, width in enumerate(pair):
            if width:
                part = border(a, axis, side, width, options[axis][side]).astype(a.dtype)
                shape = (*a.shape[:axis], width, *a.shape[axis + 1 :])
                parts.insert(2 * side, part._broadcast_to(shape))
        a = concatenate(parts, axis)
    return a.astype(a.dtype, order, copy=False)


def _nearest(a: ndarray, axis: int, side: int, count: int) -> ndarray:
    return a[along(axis, -count, None) if side else along(axis, None, count)]


def _ramp(a: ndarray, axis: int, side: int, width: int, end: Any) -> ndarray:
    edge = _nearest(a, axis, side, 1).squeeze(axis)
    values = linspace(end, edge, width, endpoint=False, dtype=a.dtype)
    return moveaxis(values[::-1] if side else values, 0, axis)


def _statistic(name: str) -> Callable[..., ndarray]:
    def border(a: ndarray, axis: int, side: int, width: int, length: float | None) -> ndarray:
        count = a.shape[axis] if length is None else round(length)
        if count <= 0:
            raise ValueError(f"a stat_length of {length} leaves no values to pad with")
        values = _nearest(a, axis, side, count)
        rounds = a.dtype.kind in "iu" and name in ("mean", "median")
        reduce = getattr(sys.modules["clpy"], name)
        result = reduce(values.astype(float) if rounds else values, axis, keepdims=True)
        return _rint(result) if rounds else result

    return border


def _point_reflection(a: ndarray, axis: int, side: int, width: int, mode: str) -> ndarray:
    """Each further mirror image is turned about the end of the one before."""
    extent, index = a.shape[axis], _outside(a, axis, side, width)
    values = remap(a, {axis: _folded(index, extent, mode)})
    if extent == 1:
        return values
    first, last = _nearest(a, axis, 0, 1), _nearest(a, axis, 1, 1)
    image = index // (extent - (mode == "reflect"))
    is_turned = image & 1
    of_last, of_first = (
        (image + sign * is_turned).astype(numpy.result_type(a.dtype, 0)) for sign in (1, -1)
    )
    level = of_last * last - of_first * first
    return _where(is_turned == 1, level - values, level + values)


def _by_function(a: ndarray, widths: Pairs, fill: Callable[..., Any], options: Any) -> ndarray:
    result = _with_constants(a, widths, 0)
    for axis, pair in enumerate(widths):
        lines = moveaxis(result, axis, -1)
        for index in numpy.ndindex(lines.shape[:-1]):
            fill(lines[index], tuple(pair), axis, options)
    return result
