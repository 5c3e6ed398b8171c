"""One array from several. Each part is computed straight into its place."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy

from .._arguments import along, check_casts, device_array, one_axis
from .._creation import empty
from .._native import ndarray
from .._typing import ArrayLike, DType
from .axes import atleast_1d, atleast_2d, atleast_3d, expand_dims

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


def _joined_shape(parts: list[ndarray], axis: int) -> tuple[int, ...]:
    first = parts[0].shape
    before, after = first[:axis], first[axis + 1 :]
    for shape in (part.shape for part in parts):
        if (len(shape), shape[:axis], shape[axis + 1 :]) != (len(first), before, after):
            raise ValueError(f"shapes {first} and {shape} cannot be joined along axis {axis}")
    return (*before, sum(part.shape[axis] for part in parts), *after)


def concatenate(
    tup: Iterable[ndarray],
    axis: int | None = 0,
    out: ndarray | None = None,
    *,
    dtype: DType = None,
    casting: Any = "same_kind",
) -> ndarray:
    """The arrays one after another along an axis. `None` flattens them first."""
    parts = [device_array(part).ravel() if axis is None else device_array(part) for part in tup]
    if not parts:
        raise ValueError("at least one array is needed")
    if parts[0].ndim == 0:
        raise ValueError("0-d arrays have no axis to be joined along")
    axis = one_axis(axis or 0, parts[0].ndim)
    shape, dtypes = _joined_shape(parts, axis), {part.dtype for part in parts}

    if out is None:
        out = empty(shape, numpy.result_type(*dtypes) if dtype is None else dtype)
    elif dtype is not None:
        raise TypeError("out and dtype cannot both be given")
    elif device_array(out).shape != shape:
        raise ValueError(f"the output has shape {out.shape}, but the result has {shape}")
    else:
        parts = [part.copy() if part._shares_storage(out) else part for part in parts]
    check_casts(dtypes, out.dtype, casting)

    start = 0
    for part in parts:
        out[along(axis, start, start := start + part.shape[axis])] = part
    return out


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
    return concatenate([expand_dims(a, axis) for a in tup], axis, out, dtype=dtype, casting=casting)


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
