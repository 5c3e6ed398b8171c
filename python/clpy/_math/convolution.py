"""Convolution and correlation of vectors."""

import numpy

from .._arguments import device_array
from .._manipulation import atleast_1d, pad
from .._native import ndarray
from .._products import matmul
from ..lib.stride_tricks import sliding_window_view

__all__ = ["convolve", "correlate"]

_LONGEST_DIRECT = 512
"""With more weights and more results than this, transforms are quicker than direct sums."""


def _vector(a: ndarray) -> ndarray:
    if device_array(a).ndim != 1 or a.size == 0:
        raise ValueError(f"a vector with at least one element is needed, not shape {a.shape}")
    return a


def _sliding_products(signal: ndarray, weights: ndarray, mode: str) -> ndarray:
    reach = len(weights) - 1
    margins = {"valid": (0, 0), "same": (reach - reach // 2, reach // 2), "full": (reach, reach)}
    if mode not in margins:
        raise ValueError(f"mode must be 'valid', 'same' or 'full', not {mode!r}")
    padded = signal if mode == "valid" else pad(signal, margins[mode])
    dtype = numpy.promote_types(signal.dtype, weights.dtype)
    if dtype.kind in "fc" and min(len(weights), len(padded) - reach) > _LONGEST_DIRECT:
        return _circular_convolution(padded, weights[::-1])[reach : len(padded)].astype(dtype)
    return matmul(sliding_window_view(padded, len(weights)), weights)


def _circular_convolution(longer: ndarray, shorter: ndarray) -> ndarray:
    """Over a period that is at least the longer length."""
    from ..fft import fft, ifft, irfft, rfft

    dtype = numpy.result_type(longer.dtype, shorter.dtype, "f")
    forward, backward = (fft, ifft) if dtype.kind == "c" else (rfft, irfft)
    # Rounding up to four binary digits leaves only small prime factors.
    unit = 1 << (len(longer).bit_length() - 4)
    period = -(-len(longer) // unit) * unit
    a, b = (forward(each.astype(dtype, copy=False), period) for each in (longer, shorter))
    return backward(a * b, period)


def convolve(a: ndarray, v: ndarray, mode: str = "full") -> ndarray:
    """The linear convolution of two vectors."""
    longer, shorter = sorted(
        map(_vector, atleast_1d(device_array(a), device_array(v))), key=len, reverse=True
    )
    return _sliding_products(longer, shorter[::-1], mode)


def correlate(a: ndarray, v: ndarray, mode: str = "valid") -> ndarray:
    """The sums of `a[n + k] * conj(v[n])`, for each shift `k`."""
    a, v = _vector(a), _vector(v).conj()
    if len(a) >= len(v):
        return _sliding_products(a, v, mode)
    return _sliding_products(v, a, mode)[::-1].copy()
