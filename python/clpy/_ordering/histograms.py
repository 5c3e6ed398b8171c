"""Histograms. Finding a range, or checking edges that are on the device, waits for the device."""

import math
import operator
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy

from .. import _native
from .._arguments import device_array, kind_of, limits_of
from .._creation import asarray
from .._elementwise import where
from .._index_maps import remap
from .._native import ndarray
from .._typing import ArrayLike, DType
from .._ufuncs import isnan
from .sorting import searchsorted

__all__ = ["bincount", "digitize", "histogram", "histogram2d", "histogramdd"]

Range = Sequence[Any] | None


@dataclass
class Bins:
    edges: ndarray
    scale: float | None = None
    """Bins per unit, if they are so even that arithmetic misses the bin by at most one."""

    def __len__(self) -> int:
        return max(self.edges.size - 1, 0)

    def locate(self, x: ndarray) -> ndarray:
        """The bin of each value, or -1. The last bin includes its upper edge."""
        edges, last = self.edges, len(self) - 1
        if last < 0:
            return _native.filled(x.shape, -1, "int32", None)
        dtype = "int32" if last < 2**30 else "int64"
        if self.scale is None:
            found = (searchsorted(edges, x, "right").astype(dtype) - 1).clip(None, last)
        else:
            offsets = x.astype(_native.result_type(edges, "float32")) - edges[0]
            guess = (offsets * self.scale).astype(dtype).clip(0, last)
            low, high = (remap(side, {0: guess.astype("int64")}) for side in (edges, edges[1:]))
            found = (guess - (x < low) + (x >= high)).clip(None, last)
        return where((x >= edges[0]) & (x <= edges[-1]), found, -1)

    def widths(self) -> ndarray:
        return (self.edges[1:] - self.edges[:-1]).astype("float64")


def _extremes(x: ndarray) -> numpy.ndarray:
    """The least and the greatest element, in one visit to the host."""
    return asarray([x.min(), x.max()]).get()


def bins_for(x: ndarray, bins: Any, limits: Range, precision: DType = 1.0) -> Bins:
    """Even bins have the dtype that holds both their range and `precision`."""
    if isinstance(bins, str):
        raise NotImplementedError("bins must be a number or edges; estimators are not supported")
    if not isinstance(bins, ndarray):
        bins = numpy.asarray(bins)
    if bins.ndim == 1:
        if (bins[:-1] > bins[1:]).any():
            raise ValueError("the edges of the bins must increase monotonically")
        return Bins(asarray(bins))
    if bins.ndim > 1:
        raise ValueError("the edges of the bins must have one dimension")
    if (count := operator.index(bins.item())) < 1:
        raise ValueError(f"the number of bins must be positive, not {count}")

    if limits is None:
        limits = list(_extremes(x)) if x.size else (0, 1)
    first, last = (end.get()[()] if isinstance(end, ndarray) else end for end in limits)
    if not (math.isfinite(first) and math.isfinite(last) and first <= last):
        raise ValueError(f"the range [{first}, {last}] is not finite, or does not ascend")
    if first == last:
        first, last = first - 0.5, last + 0.5
    dtype = numpy.result_type(first, last, precision, 1.0)
    edges = numpy.linspace(first, last, count + 1, dtype=dtype)
    span, info = float(edges[-1]) - float(edges[0]), limits_of(dtype)
    error = 8 * float(info.eps) * max(abs(float(first)), abs(float(last))) + float(info.tiny)
    is_even = error * count < span < float(info.max)
    return Bins(asarray(edges), count / span if is_even else None)


def _check_weights(weights: Any, shape: tuple[int, ...]) -> None:
    if not isinstance(weights, ndarray) or weights.shape != shape:
        raise ValueError(f"weights must be an array on the device of shape {shape}")


def histogram(
    x: ndarray,
    bins: ArrayLike = 10,
    range: Range = None,
    density: bool = False,
    weights: ndarray | None = None,
) -> tuple[ndarray, ndarray]:
    """The count or weight in each bin, and the edges of the bins."""
    if device_array(x).dtype.kind == "c":
        raise NotImplementedError("a histogram needs real numbers")
    if x.dtype == bool:
        warnings.warn("Converting input from bool to uint8", RuntimeWarning, stacklevel=2)
        x = x.astype("uint8")
    if weights is not None:
        _check_weights(weights, x.shape)
        weights = weights.astype({"f": "d", "c": "D"}.get(kind_of(weights.dtype), "q"), copy=False)
    axis = bins_for(x, bins, range, x.dtype)
    totals = _native.tally(axis.locate(x), len(axis), weights)
    return totals / axis.widths() / totals.sum() if density else totals, axis.edges


def histogramdd(
    sample: ndarray | Sequence[ndarray],
    bins: ArrayLike = 10,
    range: Sequence[Range] | None = None,
    weights: ArrayLike = None,
    density: bool | None = False,
) -> tuple[ndarray, list[ndarray]]:
    """The count or weight of points, a row each, in each cell of a grid, and the grid's edges."""
    if isinstance(sample, ndarray):
        sample = sample[None] if sample.ndim == 1 else sample.T
    columns = [device_array(column) for column in sample]
    if not columns or any(column.shape != (columns[0].size,) for column in columns):
        raise ValueError("sample must be a matrix, or vectors of the same length")
    bins = bins if numpy.iterable(bins) else [bins] * len(columns)
    limits = [None] * len(columns) if range is None else range
    if not len(bins) == len(limits) == len(columns):
        raise ValueError(f"bins and range need one entry for each of {len(columns)} dimensions")
    if weights is not None:
        _check_weights(weights := asarray(weights, "float64"), columns[0].shape)

    axes = [bins_for(*each) for each in zip(columns, bins, limits, strict=True)]
    cells = _native.filled((), 0, "int64", None)
    for axis, column in zip(axes, columns, strict=True):
        found = axis.locate(column)
        cells = where((cells < 0) | (found < 0), -1, cells * len(axis) + found)
    shape = [len(axis) for axis in axes]
    totals = _native.tally(cells, math.prod(shape), weights).reshape(shape).astype("float64")
    if density:
        totals /= totals.sum()
        for later, axis in enumerate(reversed(axes)):
            totals /= axis.widths().reshape(-1, *[1] * later)
    return totals, [axis.edges for axis in axes]


def histogram2d(
    x: ndarray,
    y: ndarray,
    bins: ArrayLike = 10,
    range: Sequence[Range] | None = None,
    weights: ArrayLike = None,
    density: bool | None = None,
) -> tuple[ndarray, ndarray, ndarray]:
    """The count or weight of points in each cell of a plane, and the edges along each axis."""
    if numpy.iterable(bins) and len(bins) > 2:  # type: ignore[arg-type]
        bins = [bins, bins]
    totals, edges = histogramdd([x, y], bins, range, weights, density)
    return totals, edges[0], edges[1]


def bincount(x: ndarray, weights: ndarray | None = None, minlength: int | None = None) -> ndarray:
    """How often each integer from zero up occurs, or the sum of its weights."""
    if device_array(x).ndim != 1:
        raise ValueError(f"x must have one dimension, not {x.ndim}")
    if x.dtype.kind not in "biu":
        raise TypeError(f"x must hold integers, not {x.dtype}")
    if weights is not None:
        _check_weights(weights, x.shape)
        weights = weights.astype("float64", casting="safe", copy=False)
    least, greatest = map(int, _extremes(x)) if x.size else (0, -1)
    if least < 0 or (minlength or 0) < 0:
        raise ValueError("x and minlength must not be negative")
    x = x.astype("uint8") if x.dtype == bool else x
    return _native.tally(x, max(greatest + 1, int(minlength or 0)), weights if x.size else None)


def digitize(x: ndarray, bins: ndarray, right: bool = False) -> ndarray:
    """The index of the bin of each value, between edges that ascend or descend."""
    if device_array(x).dtype.kind == "c":
        raise TypeError("x may not be complex")
    if device_array(bins).ndim != 1:
        raise ValueError(f"bins must have one dimension, not {bins.ndim}")
    side = "left" if right else "right"
    if bins.size < 2:
        return searchsorted(bins, x, side)
    descends = (bins[0] > bins[-1]) | isnan(bins[0])
    places = searchsorted(where(descends, bins[::-1], bins), x, side)
    return where(descends, bins.size - places, places)
