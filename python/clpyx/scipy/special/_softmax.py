"""Sums of exponentials, shifted by their largest term so that none overflows."""

import clpy
from clpy import ndarray

__all__ = ["log_softmax", "logsumexp", "softmax"]

Axes = int | tuple[int, ...] | None


def _floats(x: ndarray) -> ndarray:
    """Integers as the floats that `exp` would make of them, so that differences cannot wrap."""
    x = clpy.asarray(x)
    return x.astype(clpy.result_type(x, clpy.float16)) if x.dtype.kind in "biu" else x


def _finite_peak(x: ndarray, axis: Axes) -> ndarray:
    peak = x.max(axis=axis, keepdims=True)
    return clpy.where(clpy.isfinite(peak), peak, 0)


def softmax(x: ndarray, axis: Axes = None) -> ndarray:
    """exp(x), scaled to sum to 1 along `axis`."""
    x = _floats(x)
    terms = clpy.exp(x - x.max(axis=axis, keepdims=True))
    return terms / terms.sum(axis=axis, keepdims=True)


def log_softmax(x: ndarray, axis: Axes = None) -> ndarray:
    """The logarithm of `softmax`, also where that underflows."""
    x = _floats(x)
    shifted = x - _finite_peak(x, axis)
    return shifted - clpy.log(clpy.exp(shifted).sum(axis=axis, keepdims=True))


def logsumexp(
    a: ndarray,
    axis: Axes = None,
    b: ndarray | complex | None = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> ndarray | tuple[ndarray, ndarray]:
    """log(sum(b * exp(a))). With `return_sign`, that of the sum's magnitude, and the sum's sign."""
    a = clpy.asarray(a)
    dtype = clpy.result_type(a, 1.0, *(() if b is None else (b,)))
    a = a.astype(dtype, copy=False)
    if b is not None:
        # A term without weight counts for nothing, even if it is infinite.
        a = clpy.where(clpy.asarray(b) == 0, -clpy.inf, a)
    peak = _finite_peak(a.real, axis) if a.size else a.real.sum(axis=axis, keepdims=True)
    terms = clpy.exp(a - peak)
    total = (terms if b is None else terms * b).sum(axis=axis, keepdims=keepdims)
    peak = peak.reshape(total.shape)
    if not return_sign:
        return clpy.log(total) + peak
    return clpy.log(abs(total)) + peak, clpy.sign(total)
