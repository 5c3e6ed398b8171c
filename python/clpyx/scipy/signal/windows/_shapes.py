"""The windows themselves."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import clpy
from clpy import arange, cos, exp, ndarray, ones, sin, where

__all__ = ["barthann", "bartlett", "blackman", "blackmanharris", "bohman", "boxcar", "chebwin"]
__all__ += ["cosine", "exponential", "flattop", "gaussian", "general_cosine", "general_gaussian"]
__all__ += ["general_hamming", "hamming", "hann", "kaiser", "kaiser_bessel_derived", "lanczos"]
__all__ += ["nuttall", "parzen", "taylor", "triang", "tukey"]


def _window(M: int, sym: bool, shape: Callable[[ndarray, int], ndarray]) -> ndarray:
    """`shape` takes each point's distance from the centre, and the symmetric window's length."""
    if int(M) != M or M < 0:
        raise ValueError(f"a window's length must be a whole number from 0 on, not {M}")
    if (M := int(M)) <= 1:
        return ones(M)
    length = M if sym else M + 1
    return shape(abs(arange(M) - (length - 1) / 2), length)


def _stretched(M: int, sym: bool, shape: Callable[[ndarray], ndarray]) -> ndarray:
    """`shape` takes 0 at the centre and 1 at the ends."""
    return _window(M, sym, lambda distance, length: shape(distance / ((length - 1) / 2)))


def _cosines(weights: Any, angle: ndarray) -> ndarray:
    terms = (weight * cos(order * angle) for order, weight in enumerate(weights))
    return sum(terms, clpy.zeros_like(angle))


def general_cosine(M: int, a: Sequence[float] | ndarray, sym: bool = True) -> ndarray:
    """A sum of cosines around the centre, with weight `a[k]` for `k` cycles."""
    return _stretched(M, sym, lambda x: _cosines(a, math.pi * x))


def general_hamming(M: int, alpha: float, sym: bool = True) -> ndarray:
    """One cycle of a cosine, raised by `alpha`."""
    return general_cosine(M, [alpha, 1 - alpha], sym)


def hann(M: int, sym: bool = True) -> ndarray:
    """A raised cosine that ends at zero."""
    return general_hamming(M, 0.5, sym)


def hamming(M: int, sym: bool = True) -> ndarray:
    """A cosine that is raised to cancel the nearest side lobe."""
    return general_hamming(M, 0.54, sym)


def blackman(M: int, sym: bool = True) -> ndarray:
    """Blackman's sum of three cosines."""
    return general_cosine(M, [0.42, 0.5, 0.08], sym)


def blackmanharris(M: int, sym: bool = True) -> ndarray:
    """Harris's sum of four cosines."""
    return general_cosine(M, [0.35875, 0.48829, 0.14128, 0.01168], sym)


def nuttall(M: int, sym: bool = True) -> ndarray:
    """Nuttall's sum of four cosines, with the lowest side lobes."""
    return general_cosine(M, [0.3635819, 0.4891775, 0.1365995, 0.0106411], sym)


def flattop(M: int, sym: bool = True) -> ndarray:
    """A sum of five cosines whose main lobe is flat, for measuring amplitudes."""
    return general_cosine(M, [0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368], sym)


def boxcar(M: int, sym: bool = True) -> ndarray:
    """All ones."""
    return _stretched(M, sym, clpy.ones_like)


def bartlett(M: int, sym: bool = True) -> ndarray:
    """A triangle that ends at zero."""
    return _stretched(M, sym, lambda x: 1 - x)


def triang(M: int, sym: bool = True) -> ndarray:
    """A triangle that reaches zero beyond its ends."""
    return _window(M, sym, lambda distance, length: 1 - distance / ((length + 1) // 2))


def barthann(M: int, sym: bool = True) -> ndarray:
    """A blend of `bartlett` and `hann`."""
    return _stretched(M, sym, lambda x: 0.62 - 0.24 * x + 0.38 * cos(math.pi * x))


def bohman(M: int, sym: bool = True) -> ndarray:
    """The convolution of two half cycles of a cosine."""
    return _stretched(
        M, sym, lambda x: where(x < 1, (1 - x) * cos(math.pi * x) + sin(math.pi * x) / math.pi, 0)
    )


def parzen(M: int, sym: bool = True) -> ndarray:
    """A cubic B-spline."""

    def shape(distance: ndarray, length: int) -> ndarray:
        x = distance / (length / 2)
        return where(distance <= (length - 1) / 4, 1 - 6 * x * x * (1 - x), 2 * (1 - x) ** 3)

    return _window(M, sym, shape)


def cosine(M: int, sym: bool = True) -> ndarray:
    """Half a cycle of a cosine."""
    return _window(M, sym, lambda distance, length: cos(math.pi / length * distance))


def lanczos(M: int, sym: bool = True) -> ndarray:
    """The main lobe of `sinc`."""
    return _stretched(M, sym, clpy.sinc)


def tukey(M: int, alpha: float = 0.5, sym: bool = True) -> ndarray:
    """Ones, with the two halves of `hann` over a fraction `alpha` of the length."""
    if alpha <= 0:
        return boxcar(M, sym)
    return _stretched(
        M, sym, lambda x: 0.5 - 0.5 * cos(math.pi * clpy.minimum((1 - x) / min(alpha, 1), 1))
    )


def gaussian(M: int, std: float, sym: bool = True) -> ndarray:
    """A bell whose standard deviation is `std` points."""
    return _window(M, sym, lambda distance, _: exp(-(distance**2) / (2 * std * std)))


def general_gaussian(M: int, p: float, sig: float, sym: bool = True) -> ndarray:
    """A bell with the exponent `2 * p`."""
    return _window(M, sym, lambda distance, _: exp(-0.5 * abs(distance / sig) ** (2 * p)))


def exponential(M: int, center: float | None = None, tau: float = 1.0, sym: bool = True) -> ndarray:
    """A decay by `1 / e` every `tau` points from `center`. Only a periodic window takes one."""
    if sym and center is not None:
        raise ValueError("a symmetric window cannot be given a center")

    def shape(distance: ndarray, _: int) -> ndarray:
        return exp(-(distance if center is None else abs(arange(len(distance)) - center)) / tau)

    return _window(M, sym, shape)


def kaiser(M: int, beta: float, sym: bool = True) -> ndarray:
    """A Bessel function, which is narrower for a larger `beta`."""
    return _window(M, sym, lambda distance, length: clpy.kaiser(length, beta)[: len(distance)])


def kaiser_bessel_derived(M: int, beta: float, sym: bool = True) -> ndarray:
    """The root of a running sum of `kaiser`, for overlapped cosine transforms. `M` is even."""
    if not sym or (M > 0 and M % 2):
        raise ValueError("a Kaiser-Bessel derived window is symmetric and has an even length")
    if M < 1:
        return ones(0)
    sums = kaiser(M // 2 + 1, beta).cumsum()
    rising = clpy.sqrt(sums[:-1] / sums[-1])
    return clpy.concatenate([rising, rising[::-1]])


def chebwin(M: int, at: float, sym: bool = True) -> ndarray:
    """Dolph's window, whose side lobes are all `at` decibels down."""
    if abs(at) < 45:
        warnings.warn(
            "This window is not suitable for spectra below about 45 dB, where its noise bandwidth "
            "no longer falls with the attenuation",
            stacklevel=2,
        )

    def shape(distance: ndarray, length: int) -> ndarray:
        # Its spectrum is a Chebyshev polynomial, delayed to the centre.
        degree, angle = length - 1, arange(length) * math.pi / length
        x = math.cosh(math.acosh(10 ** (abs(at) / 20)) / degree) * cos(angle)
        outside = clpy.cosh(degree * clpy.arccosh(abs(x))) * where(x < 0, (-1) ** degree, 1)
        spectrum = where(abs(x) > 1, outside, cos(degree * clpy.arccos(x)))
        half = clpy.fft.fft(spectrum if length % 2 else spectrum * exp(1j * angle)).real
        return half[clpy.ceil(distance).astype(int)] / half.max()

    return _window(M, sym, shape)


def taylor(M: int, nbar: int = 4, sll: float = 30, norm: bool = True, sym: bool = True) -> ndarray:
    """Like `chebwin` for `nbar` side lobes at `sll` decibels. `norm` makes the centre 1."""
    if nbar > 1000:
        raise ValueError(f"nbar can be 1,000 at most, not {nbar}")
    spread = (math.acosh(10 ** (sll / 20)) / math.pi) ** 2
    stretch = nbar**2 / (spread + (nbar - 0.5) ** 2)
    weights = [1.0]
    for m in range(1, nbar):
        # The spectrum is a sinc whose first zeros have been moved.
        moved = (1 - m * m / (stretch * (spread + (n - 0.5) ** 2)) for n in range(1, nbar))
        removed = (1 - m * m / (n * n) for n in range(1, nbar) if n != m)
        weights.append((-1) ** (m + 1) * math.prod(moved) / math.prod(removed))
    peak = sum(weights) if norm else 1
    return _window(M, sym, lambda d, length: _cosines(weights, 2 * math.pi / length * d) / peak)
