"""Triangular solves."""

from numpy import broadcast_shapes

from clpy import _native, broadcast_to, isfinite, ndarray
from clpy._arguments import device_array
from clpy.linalg._stacks import adjoint, check_matrices, stacked, unstacked, working_dtype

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
    conjugate transpose. `b` is one vector, a vector for each `a`, or matrices whose stack
    broadcasts with that of `a`. It is never overwritten.
    """
    check_matrices(a, square=True)
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"trans must be 'N', 'T' or 'C', not {trans!r}")
    has_vectors = device_array(b).ndim < 2 or b.shape == a.shape[:-1]
    sides = b[..., None] if has_vectors else b
    if sides.shape[-2:-1] != a.shape[-1:]:
        raise ValueError(f"b has shape {b.shape}, which does not fit {a.shape}")
    if check_finite:
        require_finite(a, b)
    if trans not in (0, "N"):
        a, lower = a.mT if trans in (1, "T") else adjoint(a), not lower
    dtype = working_dtype(a, b)
    batch = broadcast_shapes(a.shape[:-2], sides.shape[:-2])
    a, sides = (broadcast_to(each, batch + each.shape[-2:]) for each in (a, sides))
    stacks = stacked(a, dtype), stacked(sides, dtype)
    x = unstacked(_native.solve_triangular(*stacks, bool(lower), bool(unit_diagonal)), a)
    return x[..., 0] if has_vectors else x
