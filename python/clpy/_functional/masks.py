"""Masks, which say which elements are running. A plain bool stands for all of them, or none."""

from typing import Any

import numpy

from .._elementwise import where
from .._native import ndarray

Mask = Any

NUMBERS = (ndarray, int, float, complex, numpy.number, numpy.bool)
UNSET: Any = object()


def truth(value: Any) -> Mask:
    return value.astype(bool, copy=False) if isinstance(value, ndarray) else bool(value)


def negated(mask: Mask) -> Mask:
    return ~mask if isinstance(mask, ndarray) else not mask


def both(first: Mask, second: Mask) -> Mask:
    if not isinstance(first, ndarray):
        return second if first else False
    return first & second if isinstance(second, ndarray) else first if second else False


def either(first: Mask, second: Mask) -> Mask:
    if not isinstance(first, ndarray):
        return True if first else second
    return first | second if isinstance(second, ndarray) else True if second else first


def merged(mask: Mask, new: Any, old: Any) -> Any:
    """`new` for the elements under `mask`, and `old` for the others."""
    if not isinstance(mask, ndarray):
        return new if mask else old
    if isinstance(new, tuple) and (old is UNSET or isinstance(old, tuple)):
        olds: Any = [old] * len(new) if old is UNSET else old
        if len(olds) == len(new):
            return tuple(merged(mask, *pair) for pair in zip(new, olds, strict=True))
    if not (isinstance(new, NUMBERS) and (old is UNSET or isinstance(old, NUMBERS))):
        raise TypeError(f"only numbers can depend on the elements, and {new!r} would")
    return new if old is UNSET or old is new else where(mask, new, old)


def has_any(mask: Mask) -> bool:
    return bool(mask.any() if isinstance(mask, ndarray) else mask)
