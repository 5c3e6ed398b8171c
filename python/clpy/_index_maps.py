"""Positions that are computed and not stored, and the reading of an array through them."""

from collections.abc import Mapping

from ._native import ndarray, ramp


def counting(extent: int, axis: int, ndim: int, start: int = 0) -> ndarray:
    """Consecutive integers along one of `ndim` axes. The others have one element."""
    shape, steps = [1] * ndim, [0] * ndim
    shape[axis], steps[axis] = extent, 1
    return ramp(shape, start, steps)


def positions_in(a: ndarray, indices: Mapping[int, ndarray]) -> ndarray:
    """Where in the storage `a` is, with `indices`, all in range, standing in for some axes."""
    steps = [stride // a.itemsize for stride in a.strides]
    kept = [1 if axis in indices else n for axis, n in enumerate(a.shape)]
    # Indices for every axis give the shape by themselves, even one of fewer axes.
    positions = ramp(kept, a._offset, steps) if len(indices) < a.ndim else ramp((), a._offset, ())
    for axis, index in indices.items():
        positions = positions + index * steps[axis]
    return positions


def remap(a: ndarray, indices: Mapping[int, ndarray]) -> ndarray:
    """The elements of `a` at `positions_in`. It fuses with whatever reads it."""
    return a._gather(positions_in(a, indices))


def flat_positions(a: ndarray, index: ndarray) -> ndarray:
    """Where in the storage the elements are that `index` counts to in C order."""
    if a._c_contiguous:
        return index + a._offset
    positions = ramp((), a._offset, ())
    for extent, stride in zip(a.shape[::-1], a.strides[::-1], strict=True):
        index, digit = divmod(index, extent)
        positions = positions + digit * (stride // a.itemsize)
    return positions
