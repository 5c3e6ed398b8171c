"""What kind of number each element is."""

from typing import Any

import numpy

from .._creation import asarray
from .._native import ndarray, result_type
from .._typing import ArrayLike, Operand
from .._ufuncs import greater, isinf, less, logical_and

__all__ = ["iscomplex", "iscomplexobj", "isfortran", "isneginf", "isposinf", "isreal", "isrealobj"]


def iscomplexobj(x: ArrayLike) -> bool:
    """Whether the dtype is complex, whatever the values are."""
    return x.dtype.kind == "c" if isinstance(x, ndarray) else numpy.iscomplexobj(x)


def isrealobj(x: ArrayLike) -> bool:
    """Whether the dtype is anything but complex."""
    return not iscomplexobj(x)


def iscomplex(x: ArrayLike) -> Any:
    """Where the imaginary part is not zero."""
    return numpy.iscomplex(x) if numpy.isscalar(x) else asarray(x).imag != 0


def isreal(x: ArrayLike) -> Any:
    """Where the imaginary part is zero."""
    return ~iscomplex(x)


def isfortran(a: ndarray) -> bool:
    """Whether `a` is contiguous in Fortran order, and not in C order."""
    return a.flags.fnc


def _signed(x: Operand) -> Operand:
    if result_type(x).kind == "c":
        raise TypeError("a complex infinity is neither positive nor negative")
    return x


def isposinf(x: Operand, out: ndarray | None = None) -> ndarray:
    """Where an element is positive infinity."""
    return logical_and(isinf(_signed(x)), greater(x, 0), out=out)


def isneginf(x: Operand, out: ndarray | None = None) -> ndarray:
    """Where an element is negative infinity."""
    return logical_and(isinf(_signed(x)), less(x, 0), out=out)
