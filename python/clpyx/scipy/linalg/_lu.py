"""LU with row exchanges, for a matrix or a stack of them. No input is ever overwritten."""

import math
import warnings

from clpy import _native, asarray, broadcast_to, eye, ndarray, tril, triu
from clpy.linalg._stacks import check_matrices, stacked, unstacked, working_dtype

from ._triangular import require_finite, solve_triangular

__all__ = ["lu", "lu_factor", "lu_solve"]


def _factorised(a: ndarray, check_finite: bool) -> tuple[ndarray, ndarray]:
    a = asarray(a)
    check_matrices(a)
    if check_finite:
        require_finite(a)
    factors, pivots = _native.lu(stacked(a))
    return unstacked(factors, a), unstacked(pivots, a)


def _exchanged(b: ndarray, pivots: ndarray) -> ndarray:
    lines = pivots.reshape(math.prod(b.shape[:-2]), b.shape[-2])
    return unstacked(_native.exchanged_rows(stacked(b), lines), b)


def _unexchanged(b: ndarray, pivots: ndarray) -> ndarray:
    """Upside down, the same exchanges come in the opposite order."""
    turned = _exchanged(b[..., ::-1, :], b.shape[-2] - 1 - pivots[..., ::-1].astype("q"))
    return turned[..., ::-1, :].copy()


def lu_factor(
    a: ndarray, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[ndarray, ndarray]:
    """L and U in one matrix, and the row that each row was exchanged with, for `lu_solve`."""
    factors, pivots = _factorised(a, check_finite)
    if (factors.diagonal(0, -2, -1) == 0).any():
        warnings.warn("a pivot is exactly zero: the matrix is singular", RuntimeWarning, 2)
    steps = min(factors.shape[-2:])
    return factors.copy("F" if factors.ndim == 2 else "C"), pivots[..., :steps].astype("i")


def lu(
    a: ndarray, permute_l: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[ndarray, ...]:
    """`p`, `l` and `u` whose product is `a`; with `permute_l`, `p @ l` and `u`."""
    factors, pivots = _factorised(a, check_finite)
    rows, steps = factors.shape[-2], min(factors.shape[-2:])
    lower = tril(factors[..., :steps], -1) + eye(rows, steps, dtype=factors.dtype)
    upper = triu(factors[..., :steps, :])
    if permute_l:
        return _unexchanged(lower, pivots), upper
    identity = broadcast_to(eye(rows, dtype=factors.real.dtype), (*pivots.shape, rows))
    return _unexchanged(identity, pivots), lower, upper


def lu_solve(
    lu_and_piv: tuple[ndarray, ndarray],
    b: ndarray,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> ndarray:
    """The `x` for which `a @ x == b`, given `lu_factor(a)`.

    A `trans` of 1 solves for the transpose of `a`, and 2 for its conjugate transpose.
    """
    factors, pivots = lu_and_piv
    check_matrices(factors, square=True)
    if trans not in (0, 1, 2):
        raise ValueError(f"trans must be 0, 1 or 2, not {trans!r}")
    sides = b[..., None] if b.ndim < factors.ndim else b
    if not sides.shape[:-1] == pivots.shape == factors.shape[:-1]:
        raise ValueError(f"b {b.shape} and the pivots {pivots.shape} do not fit {factors.shape}")
    if check_finite:
        require_finite(factors, b)
    x = sides.astype(working_dtype(factors, b), copy=False)
    if trans == 0:
        x = solve_triangular(factors, _exchanged(x, pivots), lower=True, unit_diagonal=True)
        x = solve_triangular(factors, x)
    else:
        x = solve_triangular(factors, x, trans)
        x = solve_triangular(factors, x, trans, lower=True, unit_diagonal=True)
        x = _unexchanged(x, pivots)
    return x.reshape(b.shape).astype(x.dtype, "F" if factors.ndim == 2 else "C", copy=False)
