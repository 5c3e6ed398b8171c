"""Elementwise routines that are not plain ufuncs."""

from typing import Any

import numpy

from ._arguments import device_array
from ._array.extend import extend
from ._creation import asanyarray
from ._native import ndarray, ufunc
from ._typing import Operand

__all__ = ["angle", "clip", "imag", "real", "where"]

_angle, _clip, _where = ufunc("angle"), ufunc("clip"), ufunc("where")
_copy, _maximum, _minimum = ufunc("copy"), ufunc("maximum"), ufunc("minimum")
_rad2deg = ufunc("rad2deg")


def where(condition: Operand, x: "Operand | None" = None, y: "Operand | None" = None) -> Any:
    """`x` where `condition` is true, and `y` elsewhere; with neither, `nonzero(condition)`."""
    if x is None and y is None:
        return device_array(condition).nonzero()
    if x is None or y is None:
        raise ValueError("either both or neither of x and y must be given")
    if not (isinstance(condition, ndarray) and condition.dtype == bool):
        condition = _copy(condition, dtype=bool)
    return _where(condition, x, y)


def without_nan(a: ndarray, stand_in: int) -> ndarray:
    """`a` with `stand_in` for each NaN."""
    return a if device_array(a).dtype.kind in "biu" else _where(a != a, stand_in, a)


def clip(
    a: ndarray,
    min: "Operand | None" = None,
    max: "Operand | None" = None,
    out: ndarray | None = None,
    *,
    a_min: "Operand | None" = None,
    a_max: "Operand | None" = None,
) -> ndarray:
    """`a` with its values limited to an interval. `None` leaves one end open."""
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    if isinstance(a, ndarray) and a.dtype.kind in "iu":
        # A bound beyond the dtype's range limits nothing, and is no overflow.
        limits = numpy.iinfo(a.dtype)
        low = None if type(low) is int and low <= limits.min else low
        high = None if type(high) is int and high >= limits.max else high
    if low is None:
        return _copy(a, out=out) if high is None else _minimum(a, high, out=out)
    return _maximum(a, low, out=out) if high is None else _clip(a, low, high, out=out)


def real(val: Any) -> Any:
    """The real part: a view, for an array."""
    return asanyarray(val).real


def imag(val: Any) -> Any:
    """The imaginary part: a view, for a complex array."""
    return asanyarray(val).imag


def angle(z: Operand, deg: bool = False) -> ndarray:
    """The argument of complex numbers, in radians or degrees."""
    return _rad2deg(_angle(z)) if deg else _angle(z)


@extend(ndarray)
class _Methods(ndarray):
    def clip(
        self,
        min: "Operand | None" = None,
        max: "Operand | None" = None,
        out: ndarray | None = None,
    ) -> ndarray:
        """The values limited to an interval. `None` leaves one end open."""
        return clip(self, min, max, out)
