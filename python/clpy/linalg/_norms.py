"""Norms and condition numbers. Those that need singular values run where `svd` does."""

import math
import operator
from typing import TypeAlias

from numpy.linalg import LinAlgError

from .._arguments import device_array, inexact, is_half, some_axes
from .._creation.from_data import asarray
from .._elementwise import where
from .._error_state import errstate
from .._manipulation.axes import moveaxis
from .._native import ndarray, ufunc
from .._typing import ArrayLike, Axes
from ._solving import inv
from ._spectra import svdvals
from ._stacks import check_matrices

__all__ = ["cond", "matrix_norm", "norm", "vector_norm"]

Order: TypeAlias = float | str | None

_isnan, _sqrt, _squared_magnitude = map(ufunc, ["isnan", "sqrt", "squared_magnitude"])


def _largest(sizes: ndarray, axes: Axes, keepdims: bool = False) -> ndarray:
    """Zero where there are none."""
    return sizes.max(axes, None, keepdims) if sizes.size else sizes.sum(axes, None, None, keepdims)


def vector_norm(
    x: ndarray, /, *, axis: Axes = None, keepdims: bool = False, ord: Order = 2
) -> ndarray:
    """The norm of order `ord`, with the elements along the axes as one vector."""
    x = inexact(x)
    axes = None if axis is None else some_axes(axis, x.ndim)
    if isinstance(ord, str):
        raise ValueError(f"Invalid norm order {ord!r} for vectors")
    if is_half(x.dtype):
        return vector_norm(x.astype("f"), axis=axes, keepdims=keepdims, ord=ord).astype(x.dtype)
    result: ndarray
    if ord is None or ord == 2:
        result = _sqrt(_squared_magnitude(x).sum(axes, keepdims=keepdims))
    elif ord == math.inf:
        result = _largest(abs(x), axes, keepdims)
    elif ord == -math.inf:
        result = abs(x).min(axes, keepdims=keepdims)
    elif ord == 0:
        result = (x != 0).sum(axes, keepdims=keepdims).astype(x.real.dtype)
    elif ord == 1:
        result = abs(x).sum(axes, keepdims=keepdims)
    else:
        result = (abs(x) ** float(ord)).sum(axes, keepdims=keepdims) ** (1 / float(ord))
    return result


def matrix_norm(x: ndarray, /, *, keepdims: bool = False, ord: Order = "fro") -> ndarray:
    """The norm of each matrix. `ord` is `fro`, `nuc`, or plus or minus 1, 2 or infinity."""
    x = inexact(x)
    some_axes((-2, -1), x.ndim)
    if ord in (None, "fro", "f"):
        result = vector_norm(x, axis=(-2, -1))
    elif ord == "nuc":
        result = svdvals(x).sum(-1)
    elif isinstance(ord, str) or ord is None or abs(ord) not in (1, 2, math.inf):
        raise ValueError(f"Invalid norm order {ord!r} for matrices")
    else:
        sizes = svdvals(x) if abs(ord) == 2 else abs(x).sum(-2 if abs(ord) == 1 else -1)
        result = _largest(sizes, -1) if ord > 0 else sizes.min(-1)
    return result[..., None, None] if keepdims else result


def norm(x: ndarray, ord: Order = None, axis: Axes = None, keepdims: bool = False) -> ndarray:
    """`vector_norm` along one axis, or `matrix_norm` along two. By default, the length of all."""
    if axis is None and ord is None:
        return vector_norm(x, keepdims=keepdims)
    if axis is not None and not isinstance(axis, tuple):
        axis = operator.index(axis)  # type: ignore[arg-type]
    axes = some_axes(axis, device_array(x).ndim)
    if len(axes) == 1:
        return vector_norm(x, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2:
        raise ValueError(f"a norm is taken along one axis or two, not {len(axes)}")
    result = matrix_norm(moveaxis(x, axes, (-2, -1)), keepdims=keepdims, ord=ord)
    return moveaxis(result, (-2, -1), axes) if keepdims else result


def cond(x: ArrayLike, p: Order = None) -> ndarray:
    """The condition number of each matrix in the norm `p`. It is infinite for a singular one."""
    x = asarray(x)
    check_matrices(x)
    if 0 in x.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    with errstate(linalg="ignore"):
        if p in (None, 2, -2):
            values = svdvals(x)
            largest, smallest = values[..., 0], values[..., -1]
            ratio = smallest / largest if p == -2 else largest / smallest
        else:
            ratio = matrix_norm(inv(x), ord=p) * matrix_norm(x, ord=p)
    result: ndarray = where(_isnan(ratio) & ~_isnan(x).any((-2, -1)), math.inf, ratio)
    return result
