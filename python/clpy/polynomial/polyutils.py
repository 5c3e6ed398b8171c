"""Tidying of coefficients. Trimming waits for the device, since it decides a length."""

from collections.abc import Iterable

import numpy

from .._creation.filled import zeros
from .._creation.from_data import array, asarray
from .._manipulation.editing import trim_zeros
from .._native import ndarray
from .._typing import ArrayLike

__all__ = ["as_series", "trimcoef", "trimseq"]


def trimseq(seq: ArrayLike) -> ndarray:
    """A view without trailing zeros, but with the first element."""
    seq = asarray(seq)
    if seq.ndim != 1:
        error = ValueError if seq.ndim else TypeError
        raise error(f"a sequence must have one dimension, not {seq.ndim}")
    return seq[: max(len(trim_zeros(seq, "b")), 1)] if len(seq) > 1 else seq


def as_series(alist: Iterable[ArrayLike], trim: bool = True) -> list[ndarray]:
    """Copies of the items as vectors of one float or complex dtype."""
    series = [array(item, copy=None, ndmin=1) for item in alist]
    for each in series:
        if each.ndim > 1 or each.size == 0 or each.dtype == bool:
            raise ValueError(
                f"coefficients must be a vector of numbers, not {each.dtype} of shape {each.shape}"
            )
    dtype = numpy.common_type(*(numpy.empty(0, each.dtype) for each in series))
    return [(trimseq(each) if trim else each).astype(dtype) for each in series]


def trimcoef(c: ArrayLike, tol: float = 0) -> ndarray:
    """A copy without the trailing coefficients up to `tol` in size; one zero if that is all."""
    if tol < 0:
        raise ValueError(f"tol must not be negative, but is {tol}")
    [c] = as_series([c], trim=False)
    length = len(trim_zeros(abs(c) > tol, "b"))
    return c[:length] if length else zeros(1, c.dtype)
