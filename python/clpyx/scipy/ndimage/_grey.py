"""Morphology of grey levels."""

from collections.abc import Callable
from typing import Any

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import device_array
from clpy._typing import Axes

from ._arguments import Output, chosen_axes, for_each_axis, on_host, output_dtype, written
from ._dtypes import Type
from ._order import extreme_filter
from ._windows import Integers, Mode, mirrored_origins

__all__ = [
    "black_tophat",
    "grey_closing",
    "grey_dilation",
    "grey_erosion",
    "grey_opening",
    "morphological_gradient",
    "morphological_laplace",
    "white_tophat",
]

_Operator = Callable[[ndarray, Output], ndarray]


def _operators(
    size: Any, footprint: Any, structure: Any, mode: Mode, cval: float, origin: Integers, axes: Axes
) -> tuple[_Operator, _Operator]:
    """The erosion and the dilation by one window."""
    if size is None and footprint is None and structure is None:
        raise ValueError("size, footprint or structure must be specified")
    if isinstance(footprint, tuple) and size is None and numpy.ndim(footprint) == 1:
        size, footprint = footprint, None
    windows = [None if each is None else on_host(each) for each in (footprint, structure)]

    def erode(x: ndarray, output: Output) -> ndarray:
        flat, heights = windows
        return extreme_filter(x, size, flat, heights, output, mode, cval, origin, axes, False)

    def dilate(x: ndarray, output: Output) -> ndarray:
        flat, heights = (None if each is None else numpy.flip(each) for each in windows)
        shape = next((each.shape for each in windows if each is not None), size)
        extents = for_each_axis(shape, len(chosen_axes(axes, device_array(x).ndim)), "the window")
        origins = mirrored_origins(extents, origin)
        return extreme_filter(x, size, flat, heights, output, mode, cval, origins, axes, True)

    return erode, dilate


def _dtype_of(input: ndarray, output: Output) -> Type:
    return output_dtype(output, device_array(input).dtype, input.shape)


def _array_dtype(input: ndarray, output: Output) -> Type:
    """The dtype for the routines in which SciPy heeds `output` only if it is an array."""
    return _dtype_of(input, output if isinstance(output, ndarray | numpy.ndarray) else None)


def _chained(first: _Operator, second: _Operator, input: ndarray, output: Output) -> ndarray:
    """Between the two, SciPy's booleans hold whatever bytes the heights have made of them."""
    dtype = _dtype_of(input, output)
    return second(first(input, "B" if input.dtype == bool else None), dtype)


def _difference(a: ndarray, b: ndarray, out: ndarray) -> ndarray:
    return (clpy.bitwise_xor if a.dtype == b.dtype == bool else clpy.subtract)(a, b, out=out)


def grey_erosion(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The least of the neighbours, each lowered by its height in `structure`."""
    erode, _ = _operators(size, footprint, structure, mode, cval, origin, axes)
    return erode(input, output)


def grey_dilation(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The greatest of the neighbours, each raised by its height in the reversed `structure`."""
    _, dilate = _operators(size, footprint, structure, mode, cval, origin, axes)
    return dilate(input, output)


def grey_opening(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """Erodes and then dilates, which levels the peaks that are smaller than the window."""
    erode, dilate = _operators(size, footprint, structure, mode, cval, origin, axes)
    return written(_chained(erode, dilate, input, output), output)


def grey_closing(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """Dilates and then erodes, which fills the pits that are smaller than the window."""
    erode, dilate = _operators(size, footprint, structure, mode, cval, origin, axes)
    return written(_chained(dilate, erode, input, output), output)


def morphological_gradient(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The dilation less the erosion."""
    erode, dilate = _operators(size, footprint, structure, mode, cval, origin, axes)
    low = erode(input, _array_dtype(input, output))
    return written(_difference(dilate(input, None), low, out=low), output)


def morphological_laplace(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The dilation plus the erosion, less twice the image."""
    erode, dilate = _operators(size, footprint, structure, mode, cval, origin, axes)
    result = erode(input, _array_dtype(input, output))
    result += dilate(input, None)
    result -= input
    result -= input
    return written(result, output)


def white_tophat(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The image less its opening: the small peaks."""
    erode, dilate = _operators(size, footprint, structure, mode, cval, origin, axes)
    opened = _chained(erode, dilate, input, output)
    return written(_difference(input, opened, out=opened), output)


def black_tophat(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    structure: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The closing less the image: the small pits."""
    erode, dilate = _operators(size, footprint, structure, mode, cval, origin, axes)
    closed = _chained(dilate, erode, input, output)
    return written(_difference(closed, input, out=closed), output)
