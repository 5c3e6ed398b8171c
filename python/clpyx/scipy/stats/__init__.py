"""Of statistics there is only `entropy`, which imaging packages import for their metrics."""

import math

from clpy import broadcast_arrays, ndarray
from clpy._arguments import device_array, precision_of

from .._unbuilt import missing_names
from ..special._ufuncs import entr, rel_entr

__all__ = ["entropy"]

__getattr__ = missing_names(__name__)


def entropy(
    pk: ndarray, qk: ndarray | None = None, base: float | None = None, axis: int | None = 0
) -> ndarray:
    """The Shannon entropy of `pk`, or its divergence from `qk`. Both are scaled to sum to 1."""
    given = [device_array(each) for each in (pk, qk) if each is not None]
    if any(each.dtype.kind == "c" for each in given):
        raise TypeError("probabilities cannot be complex")
    if base is not None and base <= 0:
        raise ValueError(f"base must be positive, not {base}")
    weights = [each.astype(precision_of(each.dtype)) for each in given]
    shares = [each / each.sum(axis, keepdims=True) for each in broadcast_arrays(*weights)]
    total: ndarray = (entr if qk is None else rel_entr)(*shares).sum(axis)
    return total if base is None else total / math.log(base)
