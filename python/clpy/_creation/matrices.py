"""Diagonal, triangular and Vandermonde matrices."""

import operator

import numpy

from .._index_maps import counting
from .._native import ndarray, ramp, ufunc
from .._typing import ArrayLike, DType
from .filled import zeros
from .from_data import asarray

__all__ = ["diag", "diagflat", "tri", "tril", "triu", "vander"]

_power, _where = ufunc("power"), ufunc("where")


def diag(v: ArrayLike, k: int = 0) -> ndarray:
    """A copy of a matrix's diagonal `k`, or the matrix that has a vector there."""
    v = asarray(v)
    if v.ndim == 2:
        return v.diagonal(k).copy()
    if v.ndim != 1:
        raise ValueError(f"diag needs a vector or a matrix, not an array of {v.ndim} axes")
    result = zeros((v.size + abs(k),) * 2, v.dtype)
    result.diagonal(k)[...] = v
    return result


def diagflat(v: ArrayLike, k: int = 0) -> ndarray:
    """The matrix that has the elements of `v` on diagonal `k`."""
    return diag(asarray(v).ravel(), k)


def tri(N: int, M: int | None = None, k: int = 0, dtype: DType = float) -> ndarray:
    """A matrix with ones on and below diagonal `k`, and zeros above it."""
    diagonal = ramp((N, N if M is None else M), 0, (-1, 1))
    return (diagonal <= operator.index(k)).astype(dtype, copy=False)


def _lower_part(m: ndarray, k: int) -> ndarray:
    if m.ndim == 0:
        raise TypeError("a 0-d array has no triangle")
    return tri(m.shape[-2:][0], m.shape[-1], k, bool)


def tril(m: ArrayLike, k: int = 0) -> ndarray:
    """The matrices in the last two axes, with zeros above diagonal `k`."""
    m = asarray(m)
    return _where(_lower_part(m, k), m, m.dtype.type(0))


def triu(m: ArrayLike, k: int = 0) -> ndarray:
    """The matrices in the last two axes, with zeros below diagonal `k`."""
    m = asarray(m)
    return _where(_lower_part(m, k - 1), m.dtype.type(0), m)


def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> ndarray:
    """The matrix whose columns are `N` consecutive powers of the vector `x`."""
    x = asarray(x)
    if x.ndim != 1:
        raise ValueError(f"vander needs a vector, not an array of {x.ndim} axes")
    exponents = counting(x.size if N is None else N, 1, 2)
    exponents = exponents if increasing else exponents[:, ::-1]
    return _power(x[:, None], exponents, dtype=numpy.promote_types(x.dtype, int))
