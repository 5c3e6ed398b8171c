"""Filters that multiply a Fourier transform by the transform of their window."""

import math
from collections.abc import Callable, Sequence

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import device_array, one_axis
from clpy._index_maps import counting

from ._arguments import Output, for_each_axis, output_dtype, written
from ._dtypes import DOUBLE, real_dtype

__all__ = ["fourier_ellipsoid", "fourier_gaussian", "fourier_shift", "fourier_uniform"]

_Widths = float | Sequence[float]


def _filtered(
    input: ndarray,
    widths: _Widths,
    n: int,
    axis: int,
    output: Output,
    factors: Callable[[list[ndarray]], list[ndarray]],
    kinds: str = "fFDd",
) -> ndarray:
    """`factors` gets each axis's frequencies times its width. The last kind is the default."""
    axis = one_axis(axis, device_array(input).ndim)
    default = input.dtype if input.dtype.char in kinds else kinds[-1]
    dtype = output_dtype(output, default, input.shape)
    if dtype.char not in kinds or (input.dtype.kind == "c" and dtype.kind != "c"):
        raise RuntimeError(f"output type not supported: {dtype} for an input of {input.dtype}")

    def scaled(k: int, width: float) -> ndarray:
        extent = input.shape[k]
        index, period = counting(extent, k, input.ndim), extent
        if k == axis and n >= 0:
            period = n
        else:
            index = clpy.where(index < (extent + 1) // 2, index, index - extent)
        return index.astype(DOUBLE) * (float(width) / max(period, 1))

    result = input.astype(dtype, "C", copy=False)
    each = for_each_axis(widths, input.ndim, "the filter's size")
    for factor in factors([scaled(k, width) for k, width in enumerate(each)]):
        result = result * factor.astype(dtype if factor.dtype.kind == "c" else real_dtype(dtype))
    return written(result, output)


def fourier_gaussian(
    input: ndarray, sigma: _Widths, n: int = -1, axis: int = -1, output: Output = None
) -> ndarray:
    """Blurs a transform. If `n` is not negative, it is of `n` real points along `axis`."""

    def factors(cycles: list[ndarray]) -> list[ndarray]:
        return [clpy.exp(-2 * math.pi**2 * x * x) for x in cycles]

    return _filtered(input, sigma, n, axis, output, factors)


def fourier_uniform(
    input: ndarray, size: _Widths, n: int = -1, axis: int = -1, output: Output = None
) -> ndarray:
    """Averages a transform over a box. `n` and `axis` are as for `fourier_gaussian`."""
    return _filtered(input, size, n, axis, output, lambda cycles: [*map(clpy.sinc, cycles)])


def fourier_shift(
    input: ndarray, shift: _Widths, n: int = -1, axis: int = -1, output: Output = None
) -> ndarray:
    """Moves what a transform shows. `n` and `axis` are as for `fourier_gaussian`."""

    def factors(cycles: list[ndarray]) -> list[ndarray]:
        return [clpy.exp(-2j * math.pi * x) for x in cycles]

    return _filtered(input, shift, n, axis, output, factors, "FD")


def _ellipsoid(cycles: list[ndarray]) -> list[ndarray]:
    if len(cycles) == 1:
        return [clpy.sinc(cycles[0])]
    square = math.pi**2 * sum((x * x for x in cycles[1:]), cycles[0] * cycles[0])
    r = clpy.sqrt(square)
    if len(cycles) == 2:
        from ..special._ufuncs import j1

        return [clpy.where(r == 0, 1, 2 * j1(r) / r)]
    # Near zero the difference cancels, and its series takes over.
    series = 1 - square / 10 * (1 - square / 28 * (1 - square / 54))
    reach = float(numpy.finfo(r.dtype).eps * 1e6) ** 0.1
    return [clpy.where(r < reach, series, 3 * (clpy.sin(r) - r * clpy.cos(r)) / (r * square))]


def fourier_ellipsoid(
    input: ndarray, size: _Widths, n: int = -1, axis: int = -1, output: Output = None
) -> ndarray:
    """Averages a transform over an ellipsoid. `n` and `axis` are as for `fourier_gaussian`."""
    if device_array(input).ndim > 3:
        raise NotImplementedError("only inputs with one, two or three axes are supported")
    return _filtered(input, size, n, axis, output, _ellipsoid)
