"""The dtype in which a filter works, and numbers in that dtype."""

import math
from typing import Any

import numpy

from clpy._arguments import kind_of

from ._arguments import on_host

Type = numpy.dtype[Any]

SINGLE, DOUBLE = numpy.dtype("f"), numpy.dtype("d")
_MOST_SINGLE_TERMS = 2048


def as_element(value: Any, dtype: Type) -> Any:
    """`value` cast as C does, except that an infinity gives the nearest integer."""
    value = on_host(value)[()]
    with numpy.errstate(all="ignore"):
        if dtype.kind not in "iu":
            return numpy.asarray(value).astype(dtype)[()]
    if math.isinf(value):
        return dtype.type(numpy.iinfo(dtype).max if value > 0 else numpy.iinfo(dtype).min)
    return numpy.uint64(0 if math.isnan(value) else int(value) % 2**64).astype(dtype)


def _is_narrow(dtype: Type) -> bool:
    """Whether float32 holds all its values."""
    return dtype.itemsize <= 2 or dtype == SINGLE


def sums_exactly(source: Type, gain: float, cval: float, bits: int) -> bool:
    """Whether sums of integers, with whole weights that total `gain`, fit in this many bits."""
    largest = max(256.0**source.itemsize, abs(cval))
    return source.kind in "biu" and float(cval).is_integer() and largest * gain <= 2**bits


def summing_dtype(source: Type, target: Type, terms: int) -> Type:
    """SciPy sums in float64, which decides how an integer result is truncated."""
    is_single = _is_narrow(source) and _is_narrow(target) and kind_of(target) == "f"
    return SINGLE if is_single and terms <= _MOST_SINGLE_TERMS else DOUBLE


def real_dtype(dtype: Type) -> Type:
    """The dtype of each part."""
    return numpy.dtype(dtype.char.lower()) if dtype.kind == "c" else dtype
