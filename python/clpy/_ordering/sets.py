"""Distinct elements, and arrays as sets. All but `isin` wait for the device to learn a shape."""

import math
from typing import Any, NamedTuple

from .._arguments import device_array, kind_of
from .._array import isscalar
from .._creation import asarray, full, ones
from .._index_maps import remap
from .._manipulation.axes import moveaxis
from .._manipulation.joining import concatenate
from .._native import ndarray, ramp, result_type
from .._selection import flatnonzero
from .._typing import ArrayLike, Operand
from .._ufuncs import isnan, minimum
from .sorting import argsort, lexsort, searchsorted, sort

__all__ = [
    "in1d",
    "intersect1d",
    "isin",
    "setdiff1d",
    "setxor1d",
    "union1d",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class UniqueAllResult(NamedTuple):
    values: ndarray
    indices: ndarray
    inverse_indices: ndarray
    counts: ndarray


class UniqueCountsResult(NamedTuple):
    values: ndarray
    counts: ndarray


class UniqueInverseResult(NamedTuple):
    values: ndarray
    inverse_indices: ndarray


def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
) -> Any:
    """The distinct elements, or slices along an axis, in order, with the extras asked for."""
    ar = asarray(ar)
    items = ar.ravel() if axis is None else moveaxis(ar, axis, 0)
    if items.ndim == 1 and not (return_index or return_inverse):
        items = sort(items)
    else:
        columns = items.reshape(len(items), math.prod(items.shape[1:])).T
        order = lexsort(columns[::-1]) if len(columns) else ramp(len(items), 0, 1)
        items = items[order]

    differs = items[1:] != items[:-1]
    if equal_nan and items.ndim == 1 and kind_of(items.dtype) in "fc":
        differs &= ~isnan(items[:-1])
    is_first = ones(len(items), bool)
    is_first[1:] = differs if items.ndim == 1 else differs.any(tuple(range(1, items.ndim)))

    needs_starts = return_index or return_counts
    starts = flatnonzero(is_first) if needs_starts else is_first
    results = [items[starts] if axis is None else moveaxis(items[starts], 0, axis)]
    if return_index:
        results.append(order[starts])
    if return_inverse:
        inverse = ndarray(len(items), "int64")
        inverse._scatter(order, is_first.cumsum() - 1)
        results.append(inverse.reshape(ar.shape) if axis is None else inverse)
    if return_counts:
        ends = full(len(starts), len(items), "int64")
        ends[:-1] = starts[1:]
        results.append(ends - starts)
    return results[0] if len(results) == 1 else tuple(results)


def unique_all(x: ndarray) -> UniqueAllResult:
    """The distinct elements, their first indices, the inverse and the counts. NaNs all differ."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def unique_counts(x: ndarray) -> UniqueCountsResult:
    """The distinct elements and their counts. NaNs all differ."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: ndarray) -> UniqueInverseResult:
    """The distinct elements, and the indices that rebuild `x` from them. NaNs all differ."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_values(x: ndarray) -> ndarray:
    """The distinct elements. NaNs all differ."""
    return unique(x, equal_nan=False)


def _look_up(values: ndarray, table: ndarray) -> tuple[ndarray, ndarray]:
    """Whether each value is in a sorted table, and if so where."""
    places = searchsorted(table, values)
    if table.size == 0:
        return full(values.shape, False), places
    return remap(table, {0: minimum(places, table.size - 1)}) == values, places


def isin(
    element: Operand, test_elements: Operand, assume_unique: bool = False, invert: bool = False
) -> ndarray:
    """Whether each element is among `test_elements`, or with `invert` is not."""
    values, table = (
        asarray(element) if isscalar(element) else device_array(element),
        asarray(test_elements),
    )
    found, _ = _look_up(values, sort(table, None))
    return ~found if invert else found


def in1d(ar1: ndarray, ar2: ndarray, assume_unique: bool = False, invert: bool = False) -> ndarray:
    """`isin` for the flattened `ar1`."""
    return isin(ar1, ar2, assume_unique, invert).ravel()


def intersect1d(
    arr1: ndarray, arr2: ndarray, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """The distinct elements that both have, in order, and perhaps their first indices in each."""
    dtype = result_type(device_array(arr1), device_array(arr2))
    if not return_indices:
        values = sort(arr1, None) if assume_unique else unique(arr1)
        return values[isin(values, arr2)].astype(dtype, copy=False)
    (values, firsts), order = unique(arr1, return_index=True), argsort(arr2, None)
    found, places = _look_up(values, arr2.take(order))
    common = flatnonzero(found)
    return values[common].astype(dtype, copy=False), firsts[common], order[places[common]]


def setdiff1d(ar1: ndarray, ar2: ndarray, assume_unique: bool = False) -> ndarray:
    """The distinct elements of `ar1` that `ar2` lacks."""
    values = device_array(ar1).ravel() if assume_unique else unique(ar1)
    return values[isin(values, ar2, invert=True)]


def setxor1d(ar1: ndarray, ar2: ndarray, assume_unique: bool = False) -> ndarray:
    """The distinct elements that only one of the two has, in order."""
    parts = (ar1, ar2) if assume_unique else (unique(ar1), unique(ar2))
    values, counts = unique_counts(concatenate(parts, None))
    return values[counts == 1]


def union1d(arr1: ndarray, arr2: ndarray) -> ndarray:
    """The distinct elements that either has, in order."""
    return unique(concatenate((arr1, arr2), None))
