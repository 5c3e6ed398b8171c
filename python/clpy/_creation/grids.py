"""The coordinates of grids."""

import math
from collections.abc import Sequence
from typing import Any

import numpy

from .._arguments import integers
from .._index_maps import counting
from .._native import ndarray, result_type
from .._typing import DType
from .filled import empty
from .from_data import asarray
from .ranges import arange

__all__ = ["indices", "meshgrid", "mgrid", "ogrid"]


def meshgrid(
    *xi: ndarray, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[ndarray, ...]:
    """The coordinates of a grid, one array for each of the vectors `xi`."""
    if indexing not in ("xy", "ij"):
        raise ValueError("indexing must be 'xy' or 'ij'")
    axes = list(range(len(xi)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    grids = [
        asarray(x).reshape([-1 if k == axis else 1 for k in range(len(xi))])
        for x, axis in zip(xi, axes, strict=True)
    ]
    if not sparse:
        shape = _spanned(grids)
        grids = [grid._broadcast_to(shape) for grid in grids]
    return tuple(grid.copy() if copy else grid for grid in grids)


def _spanned(lines: Sequence[ndarray]) -> tuple[int, ...]:
    return numpy.broadcast_shapes(*(line.shape for line in lines))


def _dense(lines: Sequence[ndarray], dtype: DType) -> ndarray:
    result = empty((len(lines), *_spanned(lines)), dtype)
    for axis, line in enumerate(lines):
        result[axis] = line
    return result


def indices(dimensions: Sequence[int], dtype: DType = int, sparse: bool = False) -> Any:
    """The index along each axis of every element of an array of this shape."""
    vectors = (arange(extent, dtype=dtype) for extent in integers(dimensions))
    lines = meshgrid(*vectors, copy=False, sparse=True, indexing="ij")
    return lines if sparse else _dense(lines, dtype)


def _is_count(step: Any) -> bool:
    return isinstance(step, complex | numpy.complexfloating)


def _line(span: slice, axis: int, ndim: int, dtype: DType) -> ndarray:
    start, stop = (0, span.start) if span.stop is None else (span.start, span.stop)
    start, step = 0 if start is None else start, 1 if span.step is None else span.step
    if _is_count(step):
        count = int(abs(step))
        step = (stop - start) / max(count - 1, 1)
    else:
        count = max(math.ceil((stop - start) / step), 0)
    return counting(count, axis, ndim).astype(dtype) * step + start


class nd_grid:
    """A grid from slices. An imaginary step is a number of points, and includes the stop."""

    def __init__(self, sparse: bool = False) -> None:
        self.sparse = sparse

    def __getitem__(self, key: slice | Sequence[slice]) -> Any:
        spans = [key] if isinstance(key, slice) else key
        bounds = [x for span in spans for x in (span.start, span.stop, span.step) if x is not None]
        dtype = result_type(0, *(abs(x) if _is_count(x) else x for x in bounds))
        lines = tuple(_line(span, axis, len(spans), dtype) for axis, span in enumerate(spans))
        if isinstance(key, slice):
            return lines[0]
        return lines if self.sparse else _dense(lines, dtype)


mgrid = nd_grid(sparse=False)
ogrid = nd_grid(sparse=True)
