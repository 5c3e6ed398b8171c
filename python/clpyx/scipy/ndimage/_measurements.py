"""Measurements of an image's labelled regions.

Each takes `labels`, which broadcast with the image, and `index`. With no labels it measures the
whole image, with no index all that has a positive label, and otherwise each label in the index.
"""

from collections.abc import Callable
from typing import Any

import numpy

import clpy
from clpy import _native, ndarray
from clpy._arguments import device_array
from clpy._index_maps import counting
from clpy._ordering.histograms import bins_for
from clpy._typing import ArrayLike, DType

from ._groups import ManyGroups, OneGroup, groups_of

__all__ = [
    "center_of_mass",
    "extrema",
    "histogram",
    "labeled_comprehension",
    "maximum",
    "maximum_position",
    "mean",
    "median",
    "minimum",
    "minimum_position",
    "standard_deviation",
    "sum",
    "sum_labels",
    "variance",
]

Labels = ndarray | None
Index = ndarray | int | None
Positions = tuple[int, ...] | list[tuple[int, ...]]


def _real_groups(image: ndarray, labels: Labels, index: Index) -> OneGroup | ManyGroups:
    if device_array(image).dtype.kind == "c":
        raise TypeError(f"sums over regions need real numbers, not {image.dtype}")
    return groups_of(image, labels, index)


def _any_groups(image: ndarray, labels: Labels, index: ArrayLike) -> OneGroup | ManyGroups:
    """Unlike the sums, these measurements take an index from the host too."""
    is_many = index is not None and not numpy.isscalar(index)
    return groups_of(image, labels, clpy.asarray(index) if is_many else index)


def _ratio(total: ndarray, count: ndarray) -> ndarray:
    return total.astype("d", copy=False) / count


def sum_labels(input: ndarray, labels: Labels = None, index: Index = None) -> ndarray:
    """The sum of each region."""
    groups = _real_groups(input, labels, index)
    if isinstance(index, ndarray) and labels is not None and index.size == 0:
        return clpy.zeros(index.shape, "int64")
    return groups.sums(groups.values)


sum = sum_labels


def mean(input: ndarray, labels: Labels = None, index: Index = None) -> ndarray:
    """The mean of each region."""
    groups = _real_groups(input, labels, index)
    return _ratio(groups.sums(groups.values), groups.counts())


def variance(input: ndarray, labels: Labels = None, index: Index = None) -> ndarray:
    """The mean squared deviation from its mean of each region."""
    groups = _real_groups(input, labels, index)
    return _ratio(groups.sums(groups.deviations() ** 2), groups.counts())


def standard_deviation(input: ndarray, labels: Labels = None, index: Index = None) -> ndarray:
    """The square root of each region's variance."""
    return clpy.sqrt(variance(input, labels, index))


def center_of_mass(
    input: ndarray, labels: Labels = None, index: Index = None
) -> tuple[ndarray, ...] | list[ndarray]:
    """The mean of the indices, weighted by the image: a tuple, or a list with a vector a region."""
    groups = _real_groups(input, labels, index)
    if input.ndim == 0:
        raise IndexError("an image with no axes has no centre")
    mass, centre = groups.sums(groups.values), []
    for axis, extent in enumerate(input.shape):
        places = counting(extent, axis, input.ndim).astype("d")
        centre.append(_ratio(groups.sums(groups.values * places), mass))
    return tuple(centre) if mass.ndim == 0 else list(clpy.stack(centre, axis=-1))


def minimum(input: ndarray, labels: Labels = None, index: ArrayLike = None) -> ndarray:
    """The least element of each region."""
    return _any_groups(input, labels, index).extremes(False)


def maximum(input: ndarray, labels: Labels = None, index: ArrayLike = None) -> ndarray:
    """The greatest element of each region."""
    return _any_groups(input, labels, index).extremes(True)


def median(input: ndarray, labels: Labels = None, index: ArrayLike = None) -> ndarray:
    """The middle element of each region, or the mean of the two there."""
    return _any_groups(input, labels, index).medians()


def _positions(groups: OneGroup | ManyGroups, is_greatest: bool) -> Positions:
    flat, shape = groups.extreme_positions(is_greatest).get(), groups.values.shape
    if 0 in shape or not shape:
        indices = [(0,) * len(shape)] * flat.size
    else:
        along_axes = numpy.unravel_index(flat.ravel(), shape)
        indices = list(zip(*(index.tolist() for index in along_axes), strict=True))
    return indices if flat.ndim else indices[0]


def minimum_position(input: ndarray, labels: Labels = None, index: ArrayLike = None) -> Positions:
    """The indices, on the host, of the least element of each region."""
    return _positions(_any_groups(input, labels, index), False)


def maximum_position(input: ndarray, labels: Labels = None, index: ArrayLike = None) -> Positions:
    """The indices, on the host, of the greatest element of each region."""
    return _positions(_any_groups(input, labels, index), True)


def extrema(
    input: ndarray, labels: Labels = None, index: ArrayLike = None
) -> tuple[ndarray, ndarray, Positions, Positions]:
    """The least and the greatest element of each region, and then their indices."""
    groups = _any_groups(input, labels, index)
    least, greatest = groups.extremes(False), groups.extremes(True)
    return least, greatest, _positions(groups, False), _positions(groups, True)


def _listed_groups(image: ndarray, labels: Labels, index: ArrayLike) -> OneGroup | ManyGroups:
    """One label is a list of one here, because it may be absent."""
    if labels is None and index is not None:
        raise ValueError("index without defined labels")
    return groups_of(image, labels, None if index is None else clpy.asarray(index).ravel())


def labeled_comprehension(
    input: ndarray,
    labels: Labels,
    index: ArrayLike,
    func: Callable[..., Any],
    out_dtype: DType,
    default: Any,
    pass_positions: bool = False,
) -> Any:
    """Calls `func` with the elements of each region, and their flat positions if `pass_positions`.

    An absent label gets `default`. The results are an array of `out_dtype`, or a list for `object`.
    """
    groups = _listed_groups(clpy.asarray(input), labels, index)
    if isinstance(groups, OneGroup):
        positions = clpy.arange(groups.values.size).reshape(groups.values.shape)
        return func(*map(groups.members, [groups.values, positions][: 1 + pass_positions]))
    order = groups.slots.ravel().argsort()
    columns = [groups.values.ravel()[order], order][: 1 + pass_positions]
    spans = zip(*(each.tolist() for each in groups.spans()), strict=True)
    results: Any = [
        func(*(column[start : start + count] for column in columns)) if count else default
        for start, count in spans
    ]
    if numpy.dtype(out_dtype) != object:
        found, results = results, clpy.empty(len(results), out_dtype)
        for k, result in enumerate(found):
            results[k] = numpy.nan if result is None else result
    return results[0] if numpy.isscalar(index) else results


def histogram(
    input: ndarray,
    min: float,
    max: float,
    bins: int,
    labels: Labels = None,
    index: ArrayLike = None,
) -> Any:
    """Each region's counts in `bins` even steps from `min` to `max`, or `None` if it is absent."""
    groups = _listed_groups(input, labels, index)
    found = bins_for(groups.values, bins, (min, max), numpy.dtype("d")).locate(groups.values)
    if isinstance(groups, OneGroup):
        return _native.tally(
            found if groups.mask is None else clpy.where(groups.mask, found, -1), bins, None
        )
    # Only the slots that are asked for get a row of counts.
    rows = clpy.full(groups.size, -1)
    rows[groups.chosen] = clpy.arange(groups.chosen.size)
    cells = clpy.where(found < 0, -1, rows[groups.slots] * bins + found)
    counts = _native.tally(cells, groups.chosen.size * bins, None).reshape(-1, bins)[
        rows[groups.chosen]
    ]
    results = [
        row if size else None for row, size in zip(counts, groups.counts().tolist(), strict=True)
    ]
    return results[0] if numpy.isscalar(index) else results
