"""What comes from LU. A singular matrix gives values that are not finite."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.linalg import LinAlgError

from .. import _native
from .._arguments import some_axes
from .._elementwise import where
from .._manipulation.axes import moveaxis
from .._manipulation.broadcasting import broadcast_to
from .._native import ndarray, ufunc
from ._stacks import check_matrices, raise_if, stacked, unstacked, working_dtype

__all__ = ["det", "inv", "slogdet", "solve", "tensorinv", "tensorsolve"]

_exp, _log, _sign = map(ufunc, ["exp", "log", "sign"])


class SlogdetResult(NamedTuple):
    sign: ndarray
    logabsdet: ndarray


def _solution(a: ndarray, b: ndarray | None) -> ndarray:
    x, pivots = _native.solve(a, b)
    raise_if(pivots == 0, "Singular matrix")
    return x


def solve(a: ndarray, b: ndarray) -> ndarray:
    """The `x` for which `a @ x == b`. `b` is one vector, or matrices. Stacks broadcast."""
    check_matrices(a, square=True)
    if isinstance(b, ndarray) and b.ndim < 2:
        if b.shape != a.shape[-1:]:
            raise ValueError(f"b has shape {b.shape}, but a has {a.shape[-1]} rows")
        return solve(a, b[:, None])[..., 0]
    check_matrices(b)
    if b.shape[-2] != a.shape[-1]:
        raise ValueError(f"b has {b.shape[-2]} rows, but a has {a.shape[-1]}")
    dtype = working_dtype(a, b)
    if a.ndim == 2:
        # One factorisation serves all the columns of all of `b`.
        rows = moveaxis(b, -2, 0)
        columns = rows.reshape(len(rows), math.prod(rows.shape[1:]))
        x = _solution(stacked(a, dtype), stacked(columns, dtype)).reshape(rows.shape)
        return moveaxis(x, 0, -2).astype(dtype, "F" if b.ndim == 2 else "C", copy=False)
    batch = numpy.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    a, b = (broadcast_to(each, batch + each.shape[-2:]) for each in (a, b))
    return unstacked(_solution(stacked(a, dtype), stacked(b, dtype)), a)


def inv(a: ndarray) -> ndarray:
    """The inverse of each matrix."""
    check_matrices(a, square=True)
    inverse = unstacked(_solution(stacked(a), None), a)
    return inverse.copy("F") if a.ndim == 2 and a.flags.f_contiguous else inverse


def slogdet(a: ndarray) -> SlogdetResult:
    """The sign, or phase, of each determinant, and the logarithm of its magnitude."""
    check_matrices(a, square=True)
    matrices = stacked(a)
    pivots = unstacked(_native.solve(matrices, matrices[..., :0])[1], a)
    sizes = abs(pivots)
    signs = where(sizes == 0, 0, pivots / sizes) if a.dtype.kind == "c" else _sign(pivots)
    # Adding zero turns a sign of -0.0 into 0.0.
    return SlogdetResult(signs.prod(-1) + 0, _log(sizes).sum(-1))


def det(a: ndarray) -> ndarray:
    """The determinant of each matrix."""
    sign, logarithm = slogdet(a)
    determinant: ndarray = sign * _exp(logarithm)
    return determinant


def tensorsolve(a: ndarray, b: ndarray, axes: Sequence[int] | None = None) -> ndarray:
    """The `x` for which `tensordot(a, x, x.ndim) == b`, once `axes` of `a` are moved to the end."""
    if axes is not None:
        a = moveaxis(a, some_axes(axes, a.ndim), range(-len(axes), 0))
    shape = a.shape[b.ndim :]
    return solve(_as_square(a, b.ndim), b.ravel()).reshape(shape)


def tensorinv(a: ndarray, ind: int = 2) -> ndarray:
    """The inverse of `a`, as a matrix whose rows are numbered by the first `ind` axes."""
    if ind <= 0:
        raise ValueError(f"ind must be positive, not {ind}")
    return inv(_as_square(a, ind)).reshape(a.shape[ind:] + a.shape[:ind])


def _as_square(a: ndarray, cut: int) -> ndarray:
    rows, columns = math.prod(a.shape[:cut]), math.prod(a.shape[cut:])
    if rows != columns:
        raise LinAlgError(f"the parts {a.shape[:cut]} and {a.shape[cut:]} differ in size")
    return a.reshape(rows, columns)
