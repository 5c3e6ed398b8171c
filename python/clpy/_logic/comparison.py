"""Approximate comparison, and the comparison of whole arrays. The answers stay on the device."""

import numpy

from .._creation import asarray, full
from .._native import ndarray, result_type
from .._typing import ArrayLike, Operand
from .._ufuncs import absolute, isfinite, isnan

__all__ = ["allclose", "array_equal", "array_equiv", "isclose"]


def isclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: Operand = 1e-5,
    atol: Operand = 1e-8,
    equal_nan: bool = False,
) -> ndarray:
    """Where `a` is within `atol + rtol * abs(b)` of `b`."""
    a, b = (x if numpy.isscalar(x) else asarray(x) for x in (a, b))
    dtype = numpy.promote_types(result_type(a, b, 1.0), "f")
    a, b = (asarray(x, dtype) if isinstance(x, ndarray) else full((), x, dtype) for x in (a, b))
    close = (absolute(a - b) <= atol + rtol * absolute(b)) & isfinite(b) | (a == b)
    return close | isnan(a) & isnan(b) if equal_nan else close


def allclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: Operand = 1e-5,
    atol: Operand = 1e-8,
    equal_nan: bool = False,
) -> ndarray:
    """Whether `a` is everywhere within `atol + rtol * abs(b)` of `b`."""
    return isclose(a, b, rtol, atol, equal_nan).all()


def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> ndarray:
    """Whether two arrays have the same shape and elements."""
    a, b = asarray(a1), asarray(a2)
    if a.shape != b.shape:
        return full((), False)
    return ((a == b) | isnan(a) & isnan(b) if equal_nan else a == b).all()


def array_equiv(a1: ArrayLike, a2: ArrayLike) -> ndarray:
    """Whether two arrays broadcast together, and then have the same elements."""
    a, b = asarray(a1), asarray(a2)
    try:
        numpy.broadcast_shapes(a.shape, b.shape)
    except ValueError:
        return full((), False)
    return (a == b).all()
