"""Window functions for spectral analysis."""

import math

from .._creation import arange
from .._native import ndarray
from .._ufuncs import cos, i0, sqrt

__all__ = ["bartlett", "blackman", "hamming", "hanning", "kaiser"]


def _from_centre(M: int) -> ndarray:
    """`M` points from -1 to 1 that are exactly symmetric. A single one is at the centre."""
    return arange(1 - M, M, 2, float) / max(M - 1, 1)


def bartlett(M: int) -> ndarray:
    """The triangular window of `M` points."""
    return 1 - abs(_from_centre(M))


def blackman(M: int) -> ndarray:
    """The Blackman window of `M` points."""
    angle = math.pi * _from_centre(M)
    return 0.5 * cos(angle) + 0.08 * cos(2 * angle) + 0.42


def hamming(M: int) -> ndarray:
    """The Hamming window of `M` points."""
    return 0.54 + 0.46 * cos(math.pi * _from_centre(M))


def hanning(M: int) -> ndarray:
    """The Hann window of `M` points."""
    return 0.5 + 0.5 * cos(math.pi * _from_centre(M))


def kaiser(M: int, beta: float) -> ndarray:
    """The Kaiser window of `M` points, which is narrower for a larger `beta`."""
    return i0(beta * sqrt(1 - _from_centre(M) ** 2)) / i0(float(beta))
