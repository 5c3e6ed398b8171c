"""Triangular solves."""

from clpy import _native, isfinite, ndarray
from clpy.linalg._stacks import adjoint, check_matrices, stacked, working_dtype

__all__ = ["solve_triangular"]


def require_finite(*arrays: ndarray) -> None:
    if not all(isfinite(each).all() for each in arrays):
        raise ValueError("the arrays must not contain infs or NaNs")


def solve_triangular(
    a: ndarray,
    b: ndarray,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = False,
) -> ndarray:
    """The `x` for which `a @ x == b`, where only one triangle of each `a` is read.

    `trans` is `N`, `T` or `C`, or its place among those, for `a` itself, its transpose or its
    conjugate transpose. `b` has a vector or a matrix for each `a`, and is never overwritten.
    """
    check_matrices(a, square=True)
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"trans must be 'N', 'T' or 'C', not {trans!r}")
    sides = b[..., None] if b.ndim < a.ndim else b
    if sides.shape[:-1] != a.shape[:-1]:
        raise ValueError(f"b has shape {b.shape}, which does not fit {a.shape}")
    if check_finite:
        require_finite(a, b)
    if trans not in (0, "N"):
        a, lower = a.mT if trans in (1, "T") else adjoint(a), not lower
    dtype = working_dtype(a, b)
    stacks = stacked(a, dtype), stacked(sides, dtype)
    return _native.solve_triangular(*stacks, bool(lower), bool(unit_diagonal)).reshape(b.shape)
