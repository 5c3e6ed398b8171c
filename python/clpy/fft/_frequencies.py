"""The frequencies of a transform's points, and putting them in order."""

import operator

from .._arguments import listed_axes, on_device
from .._creation.from_data import asarray
from .._creation.ranges import arange
from .._elementwise import where
from .._manipulation.rearranging import roll
from .._native import ndarray
from .._typing import ArrayLike, Axes, DType
from ..cuda.device import Device

__all__ = ["fftfreq", "fftshift", "ifftshift", "rfftfreq"]


def _frequencies(n: int, d: float, dtype: DType, is_real: bool) -> ndarray:
    if operator.index(n) < 1:
        raise ValueError(f"n must be positive, not {n}")
    cycles = arange(n // 2 + 1 if is_real else n)
    if not is_real:
        cycles = where(cycles < (n + 1) // 2, cycles, cycles - n)
    frequencies: ndarray = cycles.astype(float if dtype is None else dtype) / (n * d)
    return frequencies


def fftfreq(
    n: int, d: float = 1.0, *, dtype: DType = None, device: Device | None = None
) -> ndarray:
    """The frequency of each point that `fft` gives for `n` samples taken `d` apart."""
    return on_device(device, _frequencies, n, d, dtype, False)


def rfftfreq(
    n: int, d: float = 1.0, *, dtype: DType = None, device: Device | None = None
) -> ndarray:
    """The frequency of each point that `rfft` gives for `n` samples taken `d` apart."""
    return on_device(device, _frequencies, n, d, dtype, True)


def _rolled_by_half(x: ndarray, axes: Axes, direction: int) -> ndarray:
    chosen = listed_axes(axes, x.ndim)
    return roll(x, [direction * (x.shape[axis] // 2) for axis in chosen], chosen)


def fftshift(x: ArrayLike, axes: Axes = None) -> ndarray:
    """Moves frequency zero from the start of each axis to its middle."""
    return _rolled_by_half(asarray(x), axes, 1)


def ifftshift(x: ArrayLike, axes: Axes = None) -> ndarray:
    """Undoes `fftshift`."""
    return _rolled_by_half(asarray(x), axes, -1)
