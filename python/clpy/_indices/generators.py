"""Index arrays for meshes and triangles, and between flat and multiple indices."""

import math
from collections.abc import Callable, Sequence

from .._arguments import device_array, integers
from .._creation import asarray, meshgrid, ones, tri
from .._index_maps import dense_steps
from .._native import ndarray
from .._selection.taking import limited
from .._typing import ArrayLike, Shape

__all__ = [
    "ix_",
    "mask_indices",
    "ravel_multi_index",
    "tril_indices",
    "tril_indices_from",
    "triu_indices",
    "triu_indices_from",
    "unravel_index",
]

Indices = tuple[ndarray, ...]


def ix_(*args: ArrayLike) -> Indices:
    """Indices that select every combination of the given vectors of indices or masks."""

    def as_indices(vector: ndarray) -> ndarray:
        if vector.ndim != 1:
            raise ValueError(f"ix_ needs vectors, not an array of {vector.ndim} axes")
        if vector.dtype == bool:
            return vector.nonzero()[0]
        return vector if vector.size else ndarray(0, int)

    vectors = (as_indices(asarray(vector)) for vector in args)
    return meshgrid(*vectors, copy=False, sparse=True, indexing="ij")


def mask_indices(n: int, mask_func: Callable[[ndarray, int], ndarray], k: int = 0) -> Indices:
    """The indices that `mask_func(ones, k)` leaves nonzero in a square matrix."""
    return mask_func(ones((n, n), "b"), k).nonzero()


def tril_indices(n: int, k: int = 0, m: int | None = None) -> Indices:
    """The indices on and below diagonal `k` of an `n` by `m` matrix."""
    return tri(n, m, k, bool).nonzero()


def triu_indices(n: int, k: int = 0, m: int | None = None) -> Indices:
    """The indices on and above diagonal `k` of an `n` by `m` matrix."""
    return (~tri(n, m, k - 1, bool)).nonzero()


def _of_matrix(make: Callable[[int, int, int], Indices], matrix: ndarray, k: int) -> Indices:
    if matrix.ndim != 2:
        raise ValueError(f"a matrix is needed, not an array of {matrix.ndim} axes")
    return make(matrix.shape[0], k, matrix.shape[1])


def tril_indices_from(arr: ndarray, k: int = 0) -> Indices:
    """The indices on and below diagonal `k` of a matrix."""
    return _of_matrix(tril_indices, arr, k)


def triu_indices_from(arr: ndarray, k: int = 0) -> Indices:
    """The indices on and above diagonal `k` of a matrix."""
    return _of_matrix(triu_indices, arr, k)


def _place_values(dims: tuple[int, ...], order: str | None) -> list[int]:
    """What a step along each axis adds to the flat index."""
    if order not in (None, "C", "c", "F", "f"):
        raise ValueError(f"order must be 'C' or 'F', not {order!r}")
    if min(dims, default=0) < 0 or math.prod(dims) >= 2**63:
        raise ValueError(f"no array can have shape {dims}")
    return dense_steps(dims[::-1])[::-1] if order in ("F", "f") else dense_steps(dims)


def _within(index: ndarray, extent: int, mode: str) -> ndarray:
    error = ValueError(f"an index is out of bounds for {extent} elements")
    index = limited(device_array(index), 0, extent, mode, error)
    if extent == 0 and index.size:
        raise error
    return index % extent if mode == "wrap" else index


def ravel_multi_index(
    multi_index: Sequence[ndarray],
    dims: Shape,
    mode: str | Sequence[str] = "wrap",
    order: str | None = "C",
) -> ndarray:
    """Flat indices from one index for each axis. Only the mode `raise` waits for the values."""
    dims = integers(dims)
    modes = [mode] * len(dims) if isinstance(mode, str) else mode
    if not len(multi_index) == len(modes) == len(dims) > 0:
        raise ValueError(f"each of the {len(dims)} axes needs one index array and one mode")
    indices = map(_within, multi_index, dims, modes)
    first, *rest = map(ndarray.__mul__, indices, _place_values(dims, order))
    return sum(rest, first)


def unravel_index(indices: ndarray, dims: Shape, order: str | None = "C") -> Indices:
    """One index for each axis from flat indices. It waits to check their range."""
    dims = integers(dims)
    steps = _place_values(dims, order)
    flat = _within(indices, math.prod(dims), "raise")
    return tuple(flat // step % extent for step, extent in zip(steps, dims, strict=True))
