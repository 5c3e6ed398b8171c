"""Filters that pick one of the neighbours: minima, maxima, medians and other ranks."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import is_half, one_axis
from clpy._native import Window
from clpy._typing import Axes

from ._arguments import HostArray, Output, chosen_axes, on_host, output_dtype, real_image, written
from ._dtypes import DOUBLE, SINGLE, Type, as_element, real_dtype
from ._windows import (
    Integers,
    Mode,
    box_windows,
    footprint_from,
    line_window,
    spread_window,
    sweeps_of,
    taps_of,
)

__all__ = [
    "maximum_filter",
    "maximum_filter1d",
    "median_filter",
    "minimum_filter",
    "minimum_filter1d",
    "percentile_filter",
    "rank_filter",
]


def _comparing_dtype(dtype: Type) -> Type:
    return numpy.dtype("B") if dtype.kind == "b" else SINGLE if is_half(dtype) else dtype


def _along_lines(
    input: ndarray, windows: Sequence[Window], is_maximum: bool, cval: float, output: Output
) -> ndarray:
    """Here SciPy compares with `cval` itself, even if the image's dtype cannot hold it."""
    dtype, result, cval = (
        output_dtype(output, input.dtype, input.shape),
        input,
        on_host(cval).item(),
    )
    for window in windows:
        work = _comparing_dtype(result.dtype)
        if as_element(cval, work).item() != cval and not (work.kind == "f" and work == dtype):
            work = DOUBLE
        result = window.extreme(result, is_maximum, None, as_element(cval, work), real_dtype(dtype))
    return written(result.astype(dtype, "C", copy=not windows), output)


def _over_heights(
    image: ndarray,
    sweeps: Any,
    footprint: HostArray,
    heights: HostArray,
    is_maximum: bool,
    fill: Any,
) -> ndarray:
    """SciPy adds the first height in float64, and the others in the image's dtype, which wraps."""
    work, taps = fill.dtype, numpy.flatnonzero(footprint).tolist()
    heights = heights[footprint] * (1 if is_maximum else -1)

    def extreme(part: slice, dtype: Type) -> ndarray:
        added = heights[part] if dtype.kind == "f" else heights[part].astype("q")
        window, raised = Window(sweeps, taps[part]), clpy.asarray(added.astype(dtype))
        return window.extreme(image, is_maximum, raised, fill.astype(dtype), dtype)

    if work.kind == "f":
        return extreme(slice(None), work)
    is_whole = heights[0].is_integer() and work != "Q"
    first = extreme(slice(1), numpy.dtype("q") if is_whole else DOUBLE)
    if len(taps) == 1:
        return first
    return (clpy.maximum if is_maximum else clpy.minimum)(first, extreme(slice(1, None), work))


def extreme_filter(
    input: ndarray,
    size: Integers | None,
    footprint: Any,
    structure: Any,
    output: Output,
    mode: Mode,
    cval: float,
    origin: Integers,
    axes: Axes,
    is_maximum: bool,
) -> ndarray:
    """The maximum after adding `structure`, or the minimum after subtracting it."""
    chosen = chosen_axes(axes, real_image(input).ndim)
    if isinstance(footprint, tuple) and size is None and numpy.ndim(footprint) == 1:
        size, footprint = footprint, None  # CuPy takes a tuple for the shape of a box.
    if structure is not None:
        structure = on_host(structure, float)
        if footprint is None:
            size, footprint = None, numpy.ones(structure.shape, bool)
    if footprint is not None or size is None:
        footprint = footprint_from(size, footprint, len(chosen))
        size = footprint.shape if structure is None and footprint.all() else None
    if size is not None:
        windows = [window for window, _ in box_windows(input, chosen, size, origin, mode)]
        return _along_lines(input, windows, is_maximum, cval, output)

    dtype = output_dtype(output, input.dtype, input.shape)
    footprint = spread_window(footprint, chosen, input.ndim, "footprint")
    sweeps = sweeps_of(input, footprint.shape, chosen, origin, mode)
    fill = as_element(cval, _comparing_dtype(input.dtype))
    if structure is None:
        window = Window(sweeps, taps_of(footprint))
        result = window.extreme(input, is_maximum, None, fill, input.dtype)
    else:
        heights = spread_window(structure, chosen, input.ndim, "structure")
        if heights.shape != footprint.shape:
            raise RuntimeError("structure and footprint must have the same shape")
        result = _over_heights(input, sweeps, footprint, heights, is_maximum, fill)
        if dtype.kind == "b":
            result = result.astype("B")  # SciPy truncates a boolean result like a byte.
    return written(result.astype(dtype, copy=False), output)


def minimum_filter(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    axes: Axes = None,
) -> ndarray:
    """The least of each element's neighbours. NaN is passed over."""
    return extreme_filter(input, size, footprint, None, output, mode, cval, origin, axes, False)


def maximum_filter(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    axes: Axes = None,
) -> ndarray:
    """The greatest of each element's neighbours. NaN is passed over."""
    return extreme_filter(input, size, footprint, None, output, mode, cval, origin, axes, True)


def minimum_filter1d(
    input: ndarray,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> ndarray:
    """`minimum_filter` along one axis."""
    window = line_window(input, one_axis(axis, real_image(input).ndim), size, origin, mode)
    return _along_lines(input, [window], False, cval, output)


def maximum_filter1d(
    input: ndarray,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> ndarray:
    """`maximum_filter` along one axis."""
    window = line_window(input, one_axis(axis, real_image(input).ndim), size, origin, mode)
    return _along_lines(input, [window], True, cval, output)


def _ranked(
    input: ndarray,
    rank_among: Callable[[int], int],
    size: Integers | None,
    footprint: Any,
    output: Output,
    mode: Mode,
    cval: float,
    origin: Integers,
    axes: Axes,
) -> ndarray:
    chosen = chosen_axes(axes, real_image(input).ndim)
    given = footprint_from(size, footprint, len(chosen))
    footprint = spread_window(given, chosen, input.ndim, "footprint")
    sweeps = sweeps_of(input, footprint.shape, chosen, origin, mode)
    count = int(numpy.count_nonzero(footprint))
    if not -count <= (rank := rank_among(count)) < count:
        raise RuntimeError(f"rank {rank} is not within the footprint's {count} elements")
    if (rank := rank % count) in (0, count - 1):
        origins = [-(extent // 2) - start for extent, start, _, _ in sweeps]
        modes = [sweep[3] for sweep in sweeps]
        extreme = maximum_filter if rank else minimum_filter
        return extreme(input, None, footprint, output, modes, cval, origins)
    dtype = output_dtype(output, input.dtype, input.shape)
    result = Window(sweeps, taps_of(footprint)).rank(input, rank, as_element(cval, input.dtype))
    return written(result.astype(dtype, copy=False), output)


def rank_filter(
    input: ndarray,
    rank: int,
    size: Integers | None = None,
    footprint: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    axes: Axes = None,
) -> ndarray:
    """The neighbour at `rank` in sorted order. A negative rank counts from the greatest."""
    rank = operator.index(rank)
    return _ranked(input, lambda _: rank, size, footprint, output, mode, cval, origin, axes)


def median_filter(
    input: ndarray,
    size: Integers | None = None,
    footprint: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    axes: Axes = None,
) -> ndarray:
    """The middle one of each element's neighbours, or the greater of the middle two."""
    return _ranked(input, lambda n: n // 2, size, footprint, output, mode, cval, origin, axes)


def percentile_filter(
    input: ndarray,
    percentile: float,
    size: Integers | None = None,
    footprint: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    axes: Axes = None,
) -> ndarray:
    """The neighbour at a percentile. A negative one counts from 100."""
    if not -100 <= (share := float(percentile)) <= 100:
        raise RuntimeError(f"invalid percentile: {percentile} is not from -100 to 100")

    def rank_among(count: int) -> int:
        return min(int(count * (share + 100 * (share < 0)) / 100), count - 1)

    return _ranked(input, rank_among, size, footprint, output, mode, cval, origin, axes)
