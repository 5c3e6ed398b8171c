"""Copies and conversions under conditions."""

from collections.abc import Iterable
from typing import Any

import numpy

from .._arguments import check_casts, device_array, on_device
from .._creation import array, asarray
from .._native import ndarray, result_type, ufunc
from .._typing import ArrayLike, DType, Operand

__all__ = ["asarray_chkfinite", "asfarray", "copyto", "require"]

_isfinite, _where = ufunc("isfinite"), ufunc("where")

_REQUIREMENTS = {
    "C": ("C", "C_CONTIGUOUS", "CONTIGUOUS"),
    "F": ("F", "F_CONTIGUOUS", "FORTRAN"),
    "O": ("O", "OWNDATA"),
}


def copyto(
    dst: ndarray, src: Any, casting: Any = "same_kind", where: "Operand | None" = None
) -> None:
    """Copies `src`, which broadcasts, into `dst`; with a mask, only where that is true."""
    device_array(dst)
    if isinstance(src, ndarray):
        check_casts([src.dtype], dst.dtype, casting)
    elif numpy.size(src) == 1:
        scalar = numpy.empty((), dst.dtype)
        numpy.copyto(scalar, src, casting)
        src = scalar[()]
    else:
        raise ValueError("only a scalar can come from the host: use clpy.asarray for more")
    on_device(dst._device_id, _copy_where, dst, src, where)


def _copy_where(dst: ndarray, src: Operand, mask: "Operand | None") -> None:
    if mask is None:
        dst[...] = src
        return
    mask = bool(mask) if numpy.isscalar(mask) else device_array(mask)
    if result_type(mask).kind != "b":
        raise TypeError(f"where must be boolean, not {result_type(mask)}")
    dst[...] = _where(mask, asarray(src, dst.dtype) if isinstance(src, ndarray) else src, dst)


def asarray_chkfinite(a: ArrayLike, dtype: DType = None, order: str | None = None) -> ndarray:
    """`asarray`, which raises for an infinity or a NaN. It waits for the values."""
    a = asarray(a, dtype, order)
    if a.dtype.kind not in "biu" and not _isfinite(a).all():
        raise ValueError("the array holds an infinity or a NaN")
    return a


def asfarray(a: ArrayLike, dtype: DType = float) -> ndarray:
    """`a` as an array of `dtype` if that is inexact, and otherwise of float64."""
    return asarray(a, dtype if numpy.issubdtype(dtype, numpy.inexact) else float)


def require(
    a: ArrayLike, dtype: DType = None, requirements: Iterable[str] | None = None
) -> ndarray:
    """`a`, or a copy if it is not C-contiguous, F-contiguous or its data's owner as asked."""
    names = {name.upper() for name in requirements or ()}
    if unknown := names.difference(*_REQUIREMENTS.values()):
        raise ValueError(f"device arrays have no flag {min(unknown)!r}")
    wanted = {flag for flag, spellings in _REQUIREMENTS.items() if names.intersection(spellings)}
    orders = wanted - {"O"}
    if len(orders) > 1:
        raise ValueError("an array cannot be required in both C and Fortran order")
    result = array(a, dtype, None, orders.pop() if orders else "K", subok=True)
    return result.copy("K") if "O" in wanted and result.base is not None else result
