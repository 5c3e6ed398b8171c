"""The elements that a measurement takes together: one group, or one for each of many labels."""

import math
from functools import cached_property
from typing import Any

import numpy

import clpy
from clpy import _native, ndarray
from clpy._arguments import device_array, kind_of


class OneGroup:
    """The elements that a mask selects, or all. Its measurements fuse with the mask."""

    def __init__(self, values: ndarray, mask: ndarray | None) -> None:
        self.values, self.mask = values, mask

    def members(self, values: ndarray) -> ndarray:
        """A vector of those of `values` that belong to it."""
        return values.ravel() if self.mask is None else values[self.mask]

    def counts(self) -> ndarray:
        """How many elements it has."""
        return clpy.full((), self.values.size) if self.mask is None else self.mask.sum()

    def sums(self, values: ndarray) -> ndarray:
        """The sum of `values` over it."""
        return (values if self.mask is None else clpy.where(self.mask, values, False)).sum()

    def deviations(self) -> ndarray:
        """Each element less the mean. Floats keep their dtype, as in SciPy."""
        is_float = kind_of(self.values.dtype) == "f"
        dtype = self.values.dtype if is_float else numpy.dtype("d")
        wide = self.values.astype(_native.result_type(dtype, "f"), copy=False)
        mean = self.sums(wide) / self.counts().astype(wide.dtype)
        return self.values - mean.astype(dtype)

    def extremes(self, is_greatest: bool) -> ndarray:
        """The greatest or least element. There must be one."""
        members = self.members(self.values)
        return members.max() if is_greatest else members.min()

    def extreme_positions(self, is_greatest: bool) -> ndarray:
        """The flat position of the first greatest or least element."""
        members = self.members(self.values)
        found = members.argmax() if is_greatest else members.argmin()
        return found if self.mask is None else clpy.flatnonzero(self.mask)[found]

    def medians(self) -> ndarray:
        """The middle element."""
        return clpy.median(self.members(self.values))


class ManyGroups:
    """The elements of each label in `index`, whose shape the measurements have.

    Each distinct label has a slot in a table, which the elements are scattered to. The last slot
    takes the elements that are not asked for.
    """

    def __init__(self, values: ndarray, labels: ndarray, index: ndarray) -> None:
        self.values = values
        are_whole = labels.dtype.kind in "iu" and index.dtype.kind in "iu"
        greatest = int(index.max()) if are_whole and index.size else math.inf
        if greatest <= max(labels.size, index.size) and int(index.min()) >= 0:
            self.size = int(greatest) + 2
            self.chosen, self.labels = index, labels
        else:
            known = clpy.sort(index.ravel())
            self.size = known.size + 1
            self.chosen = clpy.searchsorted(known, index)
            places = clpy.searchsorted(known, labels).clip(None, max(known.size - 1, 0))
            self.labels = clpy.where(known[places] == labels, places, -1) if known.size else places

    @cached_property
    def slots(self) -> ndarray:
        """The slot of each element."""
        labels = self.labels.astype("int64")
        slots = clpy.where((labels >= 0) & (labels < self.size), labels, self.size - 1)
        return slots.astype("int32" if self.size < 2**31 else "int64")

    def _tally(self, weights: ndarray | None) -> ndarray:
        return _native.tally(self.labels, self.size, weights)

    def counts(self) -> ndarray:
        """How many elements each has."""
        return self._tally(None)[self.chosen]

    def sums(self, values: ndarray) -> ndarray:
        """The sum of `values` over each."""
        return self._tally(values.astype("d", copy=False))[self.chosen]

    def deviations(self) -> ndarray:
        """Each element less the mean of its group."""
        values = self.values.astype("d", copy=False)
        means = self._tally(values) / self._tally(None)
        return values - means[self.slots]

    def _extreme_table(self, is_greatest: bool) -> ndarray:
        """NaN is the greatest of all, as in a sort."""
        table, slots = clpy.zeros(self.size, self.values.dtype), self.slots
        table[slots] = self.values
        (clpy.maximum if is_greatest else clpy.fmin).at(table, slots, self.values)
        return table

    def extremes(self, is_greatest: bool) -> ndarray:
        """The greatest or least element of each, or zero."""
        return self._extreme_table(is_greatest)[self.chosen]

    def extreme_positions(self, is_greatest: bool) -> ndarray:
        """The flat position of the last greatest or the first least element of each, or zero."""
        values, slots = self.values, self.slots
        extremes = self._extreme_table(is_greatest)[slots]
        is_extreme = (values == extremes) | (clpy.isnan(values) & clpy.isnan(extremes))
        positions = clpy.flatnonzero(is_extreme)
        table, owners = clpy.zeros(self.size, "int64"), slots.ravel()[positions]
        table[owners] = positions
        (clpy.maximum if is_greatest else clpy.minimum).at(table, owners, positions)
        return table[self.chosen]

    def spans(self) -> tuple[ndarray, ndarray]:
        """Where each starts among the elements in the order of their slots, and its length."""
        counts = self._tally(None)
        return (counts.cumsum() - counts)[self.chosen], counts[self.chosen]

    def medians(self) -> ndarray:
        """The middle element of each, or zero."""
        values = self.values.ravel()
        dtype = values.dtype if kind_of(values.dtype) == "f" else numpy.dtype("d")
        if values.size == 0:
            return clpy.zeros(self.chosen.shape, dtype)
        order = _native.lexsort([values, self.slots.ravel()], 0)
        starts, counts = self.spans()
        low, high = (
            values[order[starts + k]].astype(dtype) for k in ((counts - 1) // 2, counts // 2)
        )
        return clpy.where(counts > 0, (low + high) / 2, 0)


def groups_of(values: ndarray, labels: ndarray | None, index: Any) -> OneGroup | ManyGroups:
    """With no `labels`, all elements. With no `index`, those whose label is positive."""
    if labels is None:
        return OneGroup(device_array(values), None)
    values, labels = clpy.broadcast_arrays(device_array(values), device_array(labels))
    if index is None:
        return OneGroup(values, labels > 0)
    if numpy.isscalar(index):
        return OneGroup(values, labels == index)
    return ManyGroups(values, labels, device_array(index))
