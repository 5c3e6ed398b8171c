"""CuPy's private helpers for shapes and axes."""

from math import prod

from .._arguments import one_axis as _normalize_axis_index
from .._arguments import some_axes
from .._typing import Axes

__all__ = ["_normalize_axis_index", "_normalize_axis_indices", "prod"]


def _normalize_axis_indices(axes: Axes, ndim: int, sort_axes: bool = True) -> tuple[int, ...]:
    checked = some_axes(axes, ndim)
    return tuple(sorted(checked)) if sort_axes else checked
