"""One array from several. Each part is computed straight into its place."""

import warnings
from collections.abc import Iterable
from typing import Any

from .._arguments import device_array
from .._native import join, ndarray
from .._typing import ArrayLike, DType
from .axes import atleast_1d, atleast_2d, atleast_3d

__all__ = [
    "column_stack",
    "concat",
    "concatenate",
    "dstack",
    "hstack",
    "row_stack",
    "stack",
    "vstack",
]


def concatenate(
    tup: Iterable[ndarray],
    axis: int | None = 0,
    out: ndarray | None = None,
    *,
    dtype: DType = None,
    casting: Any = "same_kind",
) -> ndarray:
    """The arrays one after another along an axis. `None` flattens them first."""
    if axis is None:
        tup, axis = [device_array(part).ravel() for part in tup], 0
    return join(tup, axis, False, out, dtype, casting)


concat = concatenate


def stack(
    tup: Iterable[ndarray],
    axis: int = 0,
    out: ndarray | None = None,
    *,
    dtype: DType = None,
    casting: Any = "same_kind",
) -> ndarray:
    """Arrays of one shape, joined along a new axis."""
    return join(tup, axis, True, out, dtype, casting)


def hstack(tup: Iterable[ArrayLike], *, dtype: DType = None, casting: Any = "same_kind") -> ndarray:
    """The arrays joined along the second axis; vectors, along their only one."""
    parts = [atleast_1d(a) for a in tup]
    axis = int(any(part.ndim > 1 for part in parts[:1]))
    return concatenate(parts, axis, dtype=dtype, casting=casting)


def vstack(tup: Iterable[ArrayLike], *, dtype: DType = None, casting: Any = "same_kind") -> ndarray:
    """The arrays joined along the first axis, with vectors as rows."""
    return concatenate(map(atleast_2d, tup), 0, dtype=dtype, casting=casting)


def row_stack(
    tup: Iterable[ArrayLike], *, dtype: DType = None, casting: Any = "same_kind"
) -> ndarray:
    """A deprecated name for `vstack`."""
    warnings.warn("row_stack is deprecated: use vstack", DeprecationWarning, stacklevel=2)
    return vstack(tup, dtype=dtype, casting=casting)


def dstack(tup: Iterable[ArrayLike]) -> ndarray:
    """The arrays joined along the third axis."""
    return concatenate(map(atleast_3d, tup), 2)


def column_stack(tup: Iterable[ndarray]) -> ndarray:
    """The arrays joined along the second axis, with vectors as columns."""
    return concatenate([a.reshape(-1, 1) if device_array(a).ndim < 2 else a for a in tup], 1)
