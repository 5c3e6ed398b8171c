"""Rounding, and other tidying of values."""

import math
import operator
import warnings

import numpy

from .._arguments import deliver, from_parts, limits_of, parts_of
from .._array.extend import extend
from .._creation import array, asarray, zeros_like
from .._elementwise import where
from .._native import ndarray
from .._typing import ArrayLike, Operand
from .._ufuncs import isfinite, isinf, isnan, rint

__all__ = ["around", "nan_to_num", "real_if_close", "round", "round_"]


def round(a: ArrayLike, decimals: int = 0, out: ndarray | None = None) -> ndarray:
    """The nearest multiples of `10 ** -decimals`. A tie goes to the even one."""
    a, decimals = asarray(a), operator.index(decimals)
    if a.dtype.kind in "iu":
        return deliver(a.copy() if decimals >= 0 else _nearest_multiple(a, -decimals), out)
    if decimals == 0:
        return deliver(rint(a), out)
    if a.dtype.kind == "c":
        return deliver(from_parts([round(part, decimals) for part in parts_of(a)], a.dtype), out)
    return deliver(_to_decimals(a, decimals), out)


around = round


def round_(a: ArrayLike, decimals: int = 0, out: ndarray | None = None) -> ndarray:
    """A deprecated name for `round`."""
    warnings.warn("round_ is deprecated: use round", DeprecationWarning, stacklevel=2)
    return round(a, decimals, out)


def _to_decimals(a: ndarray, decimals: int) -> ndarray:
    x = a.astype(numpy.promote_types(a.dtype, "f"), copy=False)
    scale = 10.0 ** abs(decimals) if abs(decimals) <= 308 else math.inf
    if decimals > 0:
        # A value that overflows when it is scaled has no digits that far down.
        scaled = x * scale
        result = where(isfinite(scaled), rint(scaled) / scale, x)
    else:
        count = rint(x / scale)
        result = where(count == 0, count, where(isinf(x), x, count * scale))
    return result.astype("e" if a.dtype == bool else a.dtype, copy=False)


def _nearest_multiple(a: ndarray, zeros: int) -> ndarray:
    """In integers throughout, since float64 cannot hold every int64."""
    if zeros >= len(str(2**64)):
        return zeros_like(a)
    unit = 10**zeros
    # The magnitude of the lowest value fits only the unsigned dtype.
    count, rest = divmod(abs(a).astype(f"u{a.itemsize}").astype("Q"), unit)
    magnitude = (count + (rest + (count & 1) > unit // 2)) * unit
    return where(a < 0, -magnitude, magnitude).astype(a.dtype)


def nan_to_num(
    x: ArrayLike,
    copy: bool = True,
    nan: Operand = 0.0,
    posinf: "Operand | None" = None,
    neginf: "Operand | None" = None,
) -> ndarray:
    """`x` with finite stand-ins for NaN and the infinities; by default, zero and the extremes."""
    result = array(x, copy=copy or None)
    if result.dtype.kind in "biu":
        return result
    limits = limits_of(result.dtype)
    high, low = limits.max if posinf is None else posinf, limits.min if neginf is None else neginf
    for part in parts_of(result):
        finite = where(part == math.inf, high, where(part == -math.inf, low, part))
        part[...] = where(isnan(part), nan, finite)
    return result


def real_if_close(a: ArrayLike, tol: float = 100) -> ndarray:
    """The real part if all of the imaginary is under `tol` epsilons. It waits for the values."""
    a = asarray(a)
    if a.dtype.kind != "c":
        return a
    bound = tol * float(numpy.finfo(a.dtype).eps) if tol > 1 else tol
    return a.real if (abs(a.imag) < bound).all() else a


@extend(ndarray)
class _Methods(ndarray):
    round = round
