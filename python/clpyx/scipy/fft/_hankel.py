"""The fast Hankel transform, by Hamilton's FFTLog: a convolution in the logarithm of the radius."""

import math
import warnings

from clpy import arange, exp, ndarray
from clpy._arguments import device_array

from ..special._ufuncs import loggamma, poch
from ._fourier import irfft, rfft

__all__ = ["fht", "ifht"]


def _is_pole(x: float) -> bool:
    """Whether the gamma function has one at `x`."""
    return x <= 0 and x == round(x)


def _spectrum(n: int, dln: float, mu: float, offset: float, bias: float, inverse: bool) -> ndarray:
    """What the transform multiplies each frequency by, or the inverse divides it by."""
    above, below = (mu + 1 + bias) / 2, (mu + 1 - bias) / 2
    height = arange(n // 2 + 1) * (1j * math.pi / (n * dln))
    ratio = loggamma(above + height) - loggamma(below - height)
    spectrum: ndarray = exp(ratio + bias * math.log(2) + 2 * (math.log(2) - offset) * height)
    if n % 2 == 0:
        spectrum.imag[-1] = 0
    if _is_pole(below if inverse else above) and not _is_pole(above if inverse else below):
        direction = "inverse transform" if inverse else "transform"
        warnings.warn(f"singular {direction}: the mean is dropped; try another bias", stacklevel=4)
        spectrum[0] = math.inf if inverse else 0
    elif _is_pole(above) or _is_pole(below):
        spectrum[0] = 2**bias * poch(below, bias)
    return spectrum


def _hankel(
    a: ndarray, dln: float, mu: float, offset: float, bias: float, inverse: bool
) -> ndarray:
    if device_array(a).ndim == 0:
        raise ValueError("a Hankel transform needs an axis")
    n, (dln, mu, offset, bias) = a.shape[-1], map(float, (dln, mu, offset, bias))
    logarithms = (arange(n) - (n - 1) / 2) * dln
    if bias:
        a = a * exp(bias * (logarithms + offset) if inverse else -bias * logarithms)
    modes = rfft(a)
    spectrum = _spectrum(n, dln, mu, offset, bias, inverse)
    if inverse:
        modes /= spectrum.conj()
    else:
        modes *= spectrum
    result = irfft(modes, n)[..., ::-1]
    if bias:
        result *= exp(bias * logarithms if inverse else -bias * (logarithms + offset))
    return result


def fht(a: ndarray, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> ndarray:
    """The Hankel transform of order `mu` of samples whose logarithms are `dln` apart.

    `offset` is the logarithm of the product of the two grids' centres. `bias` is the exponent of a
    power law that is divided out first, to make the input nearer to periodic.
    """
    return _hankel(a, dln, mu, offset, bias, False)


def ifht(A: ndarray, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> ndarray:
    """The inverse of `fht`."""
    return _hankel(A, dln, mu, offset, bias, True)
