"""What treats small singular values as zero. It runs where `svd` does."""

import numpy
from numpy.linalg import LinAlgError

from .._creation.from_data import asarray
from .._elementwise import where
from .._manipulation.joining import concatenate
from .._native import ndarray, ufunc
from .._typing import ArrayLike
from ._factors import condensed
from ._spectra import svd, svdvals
from ._stacks import adjoint, check_matrices, working_dtype

__all__ = ["lstsq", "matrix_rank", "pinv"]

_squared_magnitude = ufunc("squared_magnitude")


def _per_matrix(bound: ArrayLike) -> ArrayLike:
    return bound if numpy.isscalar(bound) else asarray(bound)[..., None]


def _cutoff(a: ndarray, values: ndarray, share: ArrayLike) -> ndarray:
    """A share of the largest singular values: by default, what rounding can account for."""
    if share is None:
        share = max(a.shape[-2:]) * float(numpy.finfo(values.dtype).eps)
    cutoff: ndarray = values[..., :1] * _per_matrix(share)
    return cutoff


def _reciprocals(values: ndarray, cutoff: ndarray) -> ndarray:
    reciprocals: ndarray = where(values <= cutoff, 0, 1 / values)
    return reciprocals


def matrix_rank(M: ndarray, tol: ArrayLike = None, *, rtol: ArrayLike = None) -> ndarray:
    """How many singular values exceed `tol`, or `rtol` times the largest."""
    if tol is not None and rtol is not None:
        raise ValueError("tol and rtol cannot both be given")
    if M.ndim < 2:
        return M.any().astype(int)
    values = svdvals(M)
    counts: ndarray = values > (_cutoff(M, values, rtol) if tol is None else _per_matrix(tol))
    return counts.sum(-1)


def pinv(a: ndarray, rcond: ArrayLike = None, *, rtol: ArrayLike = 1e-15) -> ndarray:
    """The pseudo-inverse, without singular values up to `rcond`, or `rtol`, times the largest."""
    left, values, right = svd(a, full_matrices=False)
    if 0 in a.shape[-2:]:
        return a.mT.copy()
    reciprocals = _reciprocals(values, _cutoff(a, values, rtol if rcond is None else rcond))
    inverse: ndarray = (adjoint(right) * reciprocals[..., None, :]) @ adjoint(left)
    return inverse


def lstsq(
    a: ndarray, b: ndarray, rcond: float | None = None
) -> tuple[ndarray, ndarray, ndarray, ndarray]:
    """The shortest `x` that brings `a @ x` nearest to `b`, the residuals, rank and singular values.

    There are residuals only if `a` is tall and of full rank, so a tall one waits for the device.
    """
    check_matrices(a, single=True)
    if not isinstance(b, ndarray) or b.ndim > 2 or b.shape[:1] != a.shape[:1]:
        raise LinAlgError(f"b must be a vector or a matrix with {len(a)} rows")
    dtype = working_dtype(a, b)
    a, sides = a.astype(dtype, copy=False), b[:, None] if b.ndim == 1 else b
    sides = sides.astype(dtype, copy=False)
    (rows, columns), matrix, targets = a.shape, a, sides
    if rows > columns >= sides.shape[1]:
        # The same rotation of both sides leaves a square problem.
        both = condensed(concatenate([a, sides], 1), columns)
        matrix, targets = both[:, :columns], both[:, columns:]
    left, values, right = svd(matrix, full_matrices=False)
    if rcond is not None and not 0 < rcond < 1:
        rcond = float(numpy.finfo(dtype).eps)
    cutoff = _cutoff(a, values, rcond)
    x = adjoint(right) @ (_reciprocals(values, cutoff)[:, None] * (adjoint(left) @ targets))
    rank = (values > cutoff).sum(dtype="i")
    has_residuals = rows > columns == rank
    residuals = _squared_magnitude(sides - a @ x).sum(0) if has_residuals else values[:0].copy()
    return x[:, 0] if b.ndim == 1 else x, residuals, rank, values
