"""Sorting, partitioning and searching. Every sort is stable, and NaN comes last."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy

from .. import _native
from .._arguments import device_array, integers
from .._array.extend import extend
from .._creation import asarray, zeros
from .._manipulation.rearranging import flip
from .._native import ndarray
from .._typing import Operand, Shape

__all__ = [
    "argpartition",
    "argsort",
    "lexsort",
    "msort",
    "partition",
    "searchsorted",
    "sort",
    "sort_complex",
]


def _lines(a: ndarray, axis: int | None) -> tuple[ndarray, int]:
    return (device_array(a).ravel(), 0) if axis is None else (device_array(a), axis)


def _at_least_1d(a: ndarray) -> ndarray:
    return a if device_array(a).ndim else a.reshape(1)


def _check_kind(kind: str | None) -> None:
    if kind not in (None, "stable", "mergesort", "quicksort", "heapsort"):
        raise ValueError(f"kind must be None or one of NumPy's kinds of sort, not {kind!r}")


def sort(
    a: ndarray,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> ndarray:
    """A copy that is sorted along an axis, or flattened and sorted."""
    _check_kind(kind)
    a, axis = _lines(a, axis)
    return flip(_native.sort(a, axis), axis).copy() if descending else _native.sort(a, axis)


def argsort(
    a: ndarray,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> ndarray:
    """The indices that sort along an axis."""
    _check_kind(kind)
    a, axis = _lines(_at_least_1d(a), axis)
    if descending:
        # Reversing twice leaves equal elements in their order.
        reversed_order = flip(_native.lexsort([flip(a, axis)], axis), axis)
        return a.shape[axis] - 1 - reversed_order
    return _native.lexsort([a], axis)


def lexsort(keys: ndarray | Sequence[ndarray], axis: int = -1) -> ndarray:
    """The indices that sort by the last key, with ties decided by the keys before it."""
    keys = [device_array(key) for key in keys]
    if keys and all(key.ndim == 0 for key in keys):
        return zeros((), "int64")
    return _native.lexsort(keys, axis)


def msort(a: ndarray) -> ndarray:
    """An old name for sorting along the first axis."""
    warnings.warn("msort is deprecated; use sort(a, axis=0)", DeprecationWarning, stacklevel=2)
    return sort(a, 0)


def sort_complex(a: ndarray) -> ndarray:
    """A complex copy that is sorted along the last axis."""
    return sort(a).astype("F" if a.dtype.char in "bBhHF" else "D", copy=False)


def partition(a: ndarray, kth: Shape, axis: int | None = -1) -> ndarray:
    """A copy whose `kth` elements are in their sorted places, between the lesser and greater."""
    a, axis = _lines(a, axis)
    return _native.partition(a, list(integers(kth)), axis, False)


def argpartition(a: ndarray, kth: Shape, axis: int | None = -1) -> ndarray:
    """The indices that partition along an axis."""
    a, axis = _lines(_at_least_1d(a), axis)
    return _native.partition(a, list(integers(kth)), axis, True)


def searchsorted(
    a: ndarray, v: Operand, side: str = "left", sorter: ndarray | None = None
) -> ndarray:
    """Where to insert each of `v` so that `a`, or `a[sorter]`, stays sorted."""
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    if not isinstance(a, ndarray) or not (isinstance(v, ndarray) or numpy.isscalar(v)):
        raise NotImplementedError(
            f"cannot search {type(a)} for {type(v)}: use clpy.asarray to move them to the device"
        )
    if sorter is not None:
        if device_array(sorter).dtype.kind not in "iu":
            raise TypeError(f"sorter must hold integers, not {sorter.dtype}")
        if sorter.shape != a.shape:
            raise ValueError(f"sorter has shape {sorter.shape}, but the array has {a.shape}")
        a = a.take(sorter)
    return _native.search_sorted(a, _narrowed(v, a), side == "right")


def _narrowed(v: Any, a: ndarray) -> ndarray:
    """`v` as an array. A number takes the dtype of `a` if it can, so `a` needs no cast."""
    if not isinstance(v, ndarray):
        with numpy.errstate(all="ignore"):
            narrow = numpy.asarray(v.real).astype(a.dtype)
        if narrow.item() == v or numpy.isnan(narrow):
            return asarray(narrow)
    return asarray(v)


@extend(ndarray)
class _Methods(ndarray):
    argsort = argsort
    argpartition = argpartition
    searchsorted = searchsorted

    def sort(self, axis: int = -1, kind: str | None = None) -> None:
        """Sorts in place along an axis."""
        _check_kind(kind)
        self[...] = _native.sort(self, axis)

    def partition(self, kth: Shape, axis: int = -1) -> None:
        """Partitions in place along an axis."""
        self[...] = _native.partition(self, list(integers(kth)), axis, False)
