"""Positions that are computed and not stored, and the reading of an array through them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, cast

from numpy import int64

from ._native import ndarray, ramp


def steps_of(a: ndarray) -> list[int]:
    """The strides in elements."""
    return [stride // a.itemsize for stride in a.strides]


def dense_steps(shape: Sequence[int]) -> list[int]:
    """The strides in elements of a C-contiguous array."""
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def counting(extent: int, axis: int, ndim: int, start: int = 0) -> ndarray:
    """Consecutive integers along one of `ndim` axes. The others have one element."""
    shape, steps = [1] * ndim, [0] * ndim
    shape[axis], steps[axis] = extent, 1
    return ramp(shape, start, steps)


def _positions_in(a: ndarray, indices: Mapping[int, ndarray]) -> ndarray:
    """Where in the storage `a` is, with `indices`, all in range, standing in for some axes."""
    steps = steps_of(a)
    # Indices for every axis give the shape by themselves, even one of fewer axes.
    positions: Any = a._offset
    if len(indices) < a.ndim or not indices:
        kept = [1 if axis in indices else n for axis, n in enumerate(a.shape)]
        positions = ramp(kept, a._offset, steps)
    for axis, index in indices.items():
        term = index.astype(int64, copy=False)
        term = term if steps[axis] == 1 else term * steps[axis]
        positions = term if isinstance(positions, int) and not positions else positions + term
    return cast(ndarray, positions)


def remap(a: ndarray, indices: Mapping[int, ndarray]) -> ndarray:
    """The elements of `a` at `_positions_in`. It fuses with whatever reads it."""
    return a._gather(_positions_in(a, indices))


def flat_positions(a: ndarray, index: ndarray) -> ndarray:
    """Where in the storage the elements are that `index` counts to in C order."""
    if a._c_contiguous:
        return index + a._offset
    positions = ramp((), a._offset, ())
    for extent, stride in zip(a.shape[::-1], a.strides[::-1], strict=True):
        index, digit = divmod(index, extent)
        positions = positions + digit * (stride // a.itemsize)
    return positions
