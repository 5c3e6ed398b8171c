"""Diagonals, which are views."""

from typing import Any

from .._arguments import device_array, one_axis
from .._array.extend import extend
from .._creation import arange
from .._native import ndarray
from .._typing import DType

__all__ = ["diag_indices", "diag_indices_from", "diagonal", "fill_diagonal", "trace"]


def diagonal(a: ndarray, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    """A view of the diagonals in two axes, which become its last one. It can be written to."""
    if device_array(a).ndim < 2:
        raise ValueError(f"a diagonal needs at least 2 axes, but the array has {a.ndim}")
    rows, columns = one_axis(axis1, a.ndim), one_axis(axis2, a.ndim)
    if rows == columns:
        raise ValueError("axis1 and axis2 cannot be the same")
    others = [axis for axis in range(a.ndim) if axis not in (rows, columns)]
    corner = a.transpose([*others, rows, columns])[..., max(-offset, 0) :, max(offset, 0) :]
    shape, strides = corner.shape, corner.strides
    return corner._as_strided((*shape[:-2], min(shape[-2:])), (*strides[:-2], sum(strides[-2:])))


def trace(
    a: ndarray,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DType = None,
    out: ndarray | None = None,
) -> ndarray:
    """The sum along each diagonal."""
    return diagonal(a, offset, axis1, axis2).sum(-1, dtype, out)


def _side_of_cube(a: ndarray) -> int:
    if device_array(a).ndim < 2 or len(set(a.shape)) > 1:
        raise ValueError(f"two or more axes of one length are needed, not shape {a.shape}")
    return len(a)


def fill_diagonal(a: ndarray, val: Any, wrap: bool = False) -> None:
    """Writes `val`, repeated as needed, on the main diagonal. `wrap` restarts it when tall."""
    if device_array(a).ndim != 2:
        a._as_strided(_side_of_cube(a), sum(a.strides)).flat[:] = val
    elif wrap:
        a.flat[:: a.shape[1] + 1] = val
    else:
        diagonal(a).flat[:] = val


def diag_indices(n: int, ndim: int = 2) -> tuple[ndarray, ...]:
    """The indices of the main diagonal of an array with `ndim` axes of length `n`."""
    return (arange(n),) * ndim


def diag_indices_from(arr: ndarray) -> tuple[ndarray, ...]:
    """The indices of the main diagonal of `arr`."""
    return diag_indices(_side_of_cube(arr), arr.ndim)


@extend(ndarray)
class _Methods(ndarray):
    diagonal = diagonal
    trace = trace
