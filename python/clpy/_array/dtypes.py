"""Questions about dtypes."""

from typing import Any

import numpy

from .._native import ndarray
from .._typing import DType

__all__ = [
    "can_cast",
    "common_type",
    "issctype",
    "issubclass_",
    "issubsctype",
    "min_scalar_type",
    "obj2sctype",
    "sctype2char",
]


def can_cast(from_: Any, to: DType, casting: Any = "safe") -> bool:
    """Whether the rule allows a cast from an array's dtype, or from a dtype, to another."""
    return numpy.can_cast(from_.dtype if isinstance(from_, ndarray) else from_, to, casting)


def common_type(*arrays: ndarray) -> type:
    """The inexact scalar type that holds all the arrays. Integers count as float64."""
    return numpy.common_type(*(numpy.empty(0, a.dtype) for a in arrays))


def _without_values(a: Any) -> Any:
    """`a` with an empty NumPy array for each device array, whose values are not to be read."""
    if hasattr(a, "__cupy_get_ndarray__"):
        a = a.__cupy_get_ndarray__()
    if isinstance(a, list | tuple):
        return [_without_values(item) for item in a]
    return numpy.empty((0, *a.shape), a.dtype) if isinstance(a, ndarray) else a


def min_scalar_type(a: Any) -> numpy.dtype[Any]:
    """The smallest dtype that holds a scalar; for a device array, its own."""
    return numpy.min_scalar_type(_without_values(a))


def obj2sctype(rep: Any, default: Any = None) -> Any:
    """The NumPy scalar type of an array or of anything that names a dtype; else `default`."""
    if isinstance(rep, type) and issubclass(rep, numpy.generic):
        return rep
    try:
        return numpy.dtype(rep.dtype if isinstance(rep, ndarray | numpy.ndarray) else rep).type
    except (TypeError, ValueError):
        return default


def sctype2char(sctype: Any) -> str:
    """The one-letter code of a scalar type."""
    if (found := obj2sctype(sctype)) is None:
        raise ValueError(f"{sctype!r} names no scalar type")
    return numpy.dtype(found).char


def issctype(rep: Any) -> bool:
    """Whether `rep` is a type or dtype of scalars other than Python objects."""
    return isinstance(rep, type | numpy.dtype) and obj2sctype(rep) not in (None, numpy.object_)


def issubsctype(arg1: Any, arg2: Any) -> bool:
    """Whether the scalar type of `arg1` derives from that of `arg2`."""
    return issubclass(obj2sctype(arg1), obj2sctype(arg2))


def issubclass_(arg1: Any, arg2: Any) -> bool:
    """`issubclass`, but false where that raises."""
    try:
        return issubclass(arg1, arg2)
    except TypeError:
        return False
