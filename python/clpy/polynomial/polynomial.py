"""Power series."""

import operator
from typing import Any

from .. import _native
from .._arguments import inexact
from .._creation.filled import eye
from .._creation.from_data import array, asarray
from .._manipulation.axes import moveaxis
from .._native import ndarray
from .._typing import ArrayLike
from .polyutils import as_series

__all__ = ["polycompanion", "polyval", "polyvalfromroots", "polyvander"]


def _against(x: ArrayLike, terms: ArrayLike, tensor: bool) -> tuple[Any, ndarray]:
    """The operands, with `terms` extended so that each of its columns meets all of `x`."""
    x = asarray(x) if isinstance(x, list | tuple) else x
    terms = inexact(array(terms, copy=None, ndmin=1))
    extra = x.ndim if tensor and isinstance(x, ndarray) else 0
    return x, terms.reshape(terms.shape + (1,) * extra)


def polyval(x: ArrayLike, c: ArrayLike, tensor: bool = True) -> ndarray:
    """The values at `x` of the series along the first axis of `c`, by Horner's rule."""
    x, c = _against(x, c, tensor)
    value = x * 0 + c[-1]
    for coefficient in c[-2::-1]:
        value = value * x + coefficient
    return value


def polyvalfromroots(x: ArrayLike, r: ArrayLike, tensor: bool = True) -> ndarray:
    """The values at `x` of the monic polynomials whose roots lie along the first axis of `r`."""
    x, r = _against(x, r, tensor)
    if isinstance(x, ndarray) and x.ndim >= r.ndim:
        raise ValueError("without tensor, x must have fewer dimensions than r")
    return (x - r).prod(0)


def polyvander(x: ArrayLike, deg: int) -> ndarray:
    """The powers of `x` from 0 to `deg`, along a new last axis."""
    if operator.index(deg) < 0:
        raise ValueError(f"deg must not be negative, but is {deg}")
    x = inexact(array(x, copy=None, ndmin=1))
    # As in NumPy and CuPy, each power lies together in memory.
    exponents = _native.ramp(deg + 1, 0, 1).astype(x.dtype).reshape(-1, *[1] * x.ndim)
    return moveaxis(x**exponents, 0, -1)


def polycompanion(c: ArrayLike) -> ndarray:
    """The matrix whose eigenvalues are the roots of the series."""
    [c] = as_series([c])
    if len(c) < 2:
        raise ValueError("a companion matrix needs a degree of at least 1")
    matrix = eye(len(c) - 1, k=-1, dtype=c.dtype)
    matrix[:, -1] -= c[:-1] / c[-1]
    return matrix
