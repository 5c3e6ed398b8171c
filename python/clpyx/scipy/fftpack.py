"""SciPy's older interface to the transforms, which always scales the inverse."""

from clpy import empty_like, ndarray, zeros_like
from clpy._arguments import device_array, one_axis, precision_of
from clpy.fft._plans import Plan

from . import fft as _fft
from .fft import get_fft_plan
from .fft._fourier import Several

__all__ = ["fft", "fft2", "fftn", "get_fft_plan", "ifft", "ifft2", "ifftn", "irfft", "rfft"]


def fft(
    x: ndarray,
    n: int | None = None,
    axis: int = -1,
    overwrite_x: bool = False,
    plan: Plan | None = None,
) -> ndarray:
    """The discrete Fourier transform along an axis."""
    return _fft.fft(x, n, axis, None, overwrite_x, plan=plan)


def ifft(
    x: ndarray,
    n: int | None = None,
    axis: int = -1,
    overwrite_x: bool = False,
    plan: Plan | None = None,
) -> ndarray:
    """The inverse of `fft`."""
    return _fft.ifft(x, n, axis, None, overwrite_x, plan=plan)


def fftn(
    x: ndarray,
    shape: Several = None,
    axes: Several = None,
    overwrite_x: bool = False,
    plan: Plan | None = None,
) -> ndarray:
    """`fft` along several axes."""
    return _fft.fftn(x, shape, axes, None, overwrite_x, plan=plan)


def ifftn(
    x: ndarray,
    shape: Several = None,
    axes: Several = None,
    overwrite_x: bool = False,
    plan: Plan | None = None,
) -> ndarray:
    """The inverse of `fftn`."""
    return _fft.ifftn(x, shape, axes, None, overwrite_x, plan=plan)


def fft2(
    x: ndarray,
    shape: Several = None,
    axes: Several = (-2, -1),
    overwrite_x: bool = False,
    plan: Plan | None = None,
) -> ndarray:
    """`fftn`, by default of the last two axes."""
    return fftn(x, shape, axes, overwrite_x, plan)


def ifft2(
    x: ndarray,
    shape: Several = None,
    axes: Several = (-2, -1),
    overwrite_x: bool = False,
    plan: Plan | None = None,
) -> ndarray:
    """The inverse of `fft2`."""
    return ifftn(x, shape, axes, overwrite_x, plan)


def rfft(
    x: ndarray,
    n: int | None = None,
    axis: int = -1,
    overwrite_x: bool = False,
    plan: Plan | None = None,
) -> ndarray:
    """The transform of real input as `n` reals: the sum, then real and imaginary parts in turn."""
    spectrum = _fft.rfft(x, n, axis, plan=plan).swapaxes(axis, -1)
    shape = list(x.shape)
    shape[axis] = n = x.shape[axis] if n is None else n
    result = empty_like(spectrum.real, order="C", shape=shape)
    packed = result.swapaxes(axis, -1)
    packed[..., 0] = spectrum.real[..., 0]
    packed[..., 1::2] = spectrum.real[..., 1:]
    packed[..., 2::2] = spectrum.imag[..., 1 : (n + 1) // 2]
    return result


def irfft(x: ndarray, n: int | None = None, axis: int = -1, overwrite_x: bool = False) -> ndarray:
    """The inverse of `rfft`."""
    axis = one_axis(axis, device_array(x).ndim)
    n = x.shape[axis] if n is None else n
    if n < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}) specified.")
    packed = x.swapaxes(axis, -1)[..., :n]
    given = packed.shape[-1]
    dtype = precision_of(x.dtype).upper()
    spectrum = zeros_like(packed, dtype, "C", shape=(*packed.shape[:-1], n // 2 + 1))
    spectrum.real[..., : min(given, 1)] = packed[..., :1]
    spectrum.real[..., 1 : given // 2 + 1] = packed[..., 1::2]
    spectrum.imag[..., 1 : (given + 1) // 2] = packed[..., 2::2]
    return _fft.irfft(spectrum, n).swapaxes(axis, -1)
