"""Places a filter's window on an image."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy

from clpy import ndarray
from clpy._native import Window

from ._arguments import HostArray, checked_mode, for_each_axis, on_host

Mode = str | Sequence[str]
Integers = int | Sequence[int]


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
