"""Places a filter's window on an image, and chooses the dtype in which it works."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import device_array, kind_of
from clpy._native import Window

from ._arguments import checked_mode, for_each_axis

Mode = str | Sequence[str]
Integers = int | Sequence[int]
HostArray = numpy.ndarray[Any, Any]
Type = numpy.dtype[Any]

SINGLE, DOUBLE = numpy.dtype("f"), numpy.dtype("d")
_MOST_SINGLE_TERMS = 2048


def on_host(window: Any, dtype: Any = None) -> HostArray:
    """A window's weights or footprint, from which the host lists the taps."""
    return numpy.asarray(window.get() if isinstance(window, ndarray) else window, dtype)


def real_image(input: ndarray) -> ndarray:
    """`input`, which must have an order."""
    if device_array(input).dtype.kind == "c":
        raise TypeError("Complex type not supported")
    return input


def start_of(extent: int, origin: int) -> int:
    """Where the window of an axis's first result begins."""
    lowest, highest = -(extent // 2), (extent - 1) // 2
    if not lowest <= origin <= highest:
        raise ValueError(f"invalid origin: {origin} is not from {lowest} to {highest}")
    return lowest - int(origin)


def mirrored_origins(shape: Sequence[int], origin: Integers) -> list[int]:
    """The origins of a window that has been turned round."""
    origins = for_each_axis(origin, len(shape), "origin")
    return [n % 2 - 1 - int(each) for n, each in zip(shape, origins, strict=True)]


def spread(values: Sequence[Any], axes: Sequence[int], ndim: int, others: Any) -> list[Any]:
    """A value for every axis. As in SciPy, the order of `axes` counts only if some are missing."""
    given = dict(zip(axes if len(axes) < ndim else range(ndim), values, strict=True))
    return [given.get(axis, others) for axis in range(ndim)]


def spread_window(window: HostArray, axes: Sequence[int], ndim: int, name: str) -> HostArray:
    """`window`, with an extent of one on the axes that are not filtered."""
    if window.ndim != len(axes):
        raise RuntimeError(f"{name} has {window.ndim} axes, but {len(axes)} are to be filtered")
    return window.reshape(spread(window.shape, sorted(axes), ndim, 1))


def sweeps_of(
    image: ndarray, extents: Sequence[int], axes: Sequence[int], origin: Integers, mode: Mode
) -> list[tuple[int, int, int, str]]:
    """How a window with these extents, one for every axis, gives a result for each element."""
    origins = spread(for_each_axis(origin, len(axes), "origin"), axes, image.ndim, 0)
    modes = spread(for_each_axis(mode, len(axes), "mode"), axes, image.ndim, "nearest")
    return [
        (extent, start_of(extent, origin), length, checked_mode(mode))
        for extent, origin, length, mode in zip(extents, origins, image.shape, modes, strict=True)
    ]


def taps_of(footprint: HostArray) -> list[int] | None:
    """The positions that are set, or `None` for all."""
    return None if footprint.all() else numpy.flatnonzero(footprint).tolist()


def line_window(
    image: ndarray, axis: int, size: int, origin: int, mode: str, taps: list[int] | None = None
) -> Window:
    """A window along one axis."""
    if size < 1:
        raise RuntimeError(f"incorrect filter size: {size} is not positive")
    extents = spread([int(size)], [axis], image.ndim, 1)
    return Window(sweeps_of(image, extents, [axis], origin, checked_mode(mode)), taps)


def box_windows(
    image: ndarray, axes: Sequence[int], size: Integers, origin: Integers, mode: Mode
) -> list[tuple[Window, int]]:
    """The sides of a box that are longer than one element, each with its length."""
    named = {"size": size, "origin": origin, "mode": mode}
    columns = [for_each_axis(value, len(axes), name) for name, value in named.items()]
    return [
        (line_window(image, axis, size, origin, mode), int(size))
        for axis, size, origin, mode in zip(axes, *columns, strict=True)
        if size > 1
    ]


def footprint_from(size: Integers | None, footprint: Any, count: int) -> HostArray:
    """The footprint, or else a full one of `size`, on `count` axes."""
    if footprint is None:
        if size is None:
            raise RuntimeError("no footprint or filter size provided")
        sizes = [int(n) for n in for_each_axis(size, count, "size")]
        if min(sizes, default=1) < 1:
            raise RuntimeError(f"incorrect filter size: {size} is not positive")
        return numpy.ones(sizes, bool)
    if size is not None:
        warnings.warn("ignoring size because footprint is set", UserWarning, stacklevel=4)
    if not (chosen := on_host(footprint, bool)).any():
        raise ValueError("an all-zero footprint is not supported")
    return chosen


def as_element(value: Any, dtype: Type) -> Any:
    """`value` cast as C does, except that an infinity gives the nearest integer."""
    value = on_host(value)[()]
    with numpy.errstate(all="ignore"):
        if dtype.kind not in "iu":
            return numpy.asarray(value).astype(dtype)[()]
    if math.isinf(value):
        return dtype.type(numpy.iinfo(dtype).max if value > 0 else numpy.iinfo(dtype).min)
    return numpy.uint64(0 if math.isnan(value) else int(value) % 2**64).astype(dtype)


def _is_narrow(dtype: Type) -> bool:
    """Whether float32 holds all its values."""
    return dtype.itemsize <= 2 or dtype == SINGLE


def sums_exactly(source: Type, gain: float, cval: float, bits: int) -> bool:
    """Whether sums of integers, with whole weights that total `gain`, fit in this many bits."""
    largest = max(256.0**source.itemsize, abs(cval))
    return source.kind in "biu" and float(cval).is_integer() and largest * gain <= 2**bits


def summing_dtype(source: Type, target: Type, terms: int) -> Type:
    """SciPy sums in float64, which decides how an integer result is truncated."""
    is_single = _is_narrow(source) and _is_narrow(target) and kind_of(target) == "f"
    return SINGLE if is_single and terms <= _MOST_SINGLE_TERMS else DOUBLE


def real_dtype(dtype: Type) -> Type:
    """The dtype of each part."""
    return numpy.dtype(dtype.char.lower()) if dtype.kind == "c" else dtype


def complex_from(real: ndarray, imag: ndarray, dtype: Type) -> ndarray:
    """A complex array with these parts."""
    result = clpy.empty(real.shape, dtype)
    result.real, result.imag = real, imag
    return result


Pass = Callable[[ndarray, float, Type], ndarray]
"""A linear filter of a real image, given `cval` and the dtype of the result."""


def in_turn(input: ndarray, passes: Sequence[Pass], cval: complex, dtype: Type) -> ndarray:
    """Applies linear filters one after another, rounding to `dtype` after each."""
    fill = on_host(cval).item()
    # SciPy truncates a boolean result like a byte.
    kept = numpy.dtype("B") if dtype.kind == "b" else real_dtype(dtype)

    def filtered(image: ndarray, fill: float) -> ndarray:
        for apply in passes:
            image = apply(image, float(fill), kept)
        return image

    if input.dtype.kind == "c":
        return complex_from(filtered(input.real, fill.real), filtered(input.imag, fill.imag), dtype)
    if numpy.iscomplexobj(fill):
        raise ValueError("cval cannot be complex when the input is real")
    return filtered(input, fill).astype(dtype, "C", copy=not passes)
