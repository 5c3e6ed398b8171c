"""Weighted sums of neighbours: correlations, and the uniform and Gaussian filters."""

import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import device_array, from_parts, kind_of, one_axis
from clpy._native import Window
from clpy._typing import Axes

from ._arguments import (
    HostArray,
    Output,
    chosen_axes,
    for_each_axis,
    on_host,
    output_dtype,
    written,
)
from ._dtypes import SINGLE, Type, real_dtype, summing_dtype, sums_exactly
from ._windows import (
    Integers,
    Mode,
    box_windows,
    line_window,
    mirrored_origins,
    spread,
    spread_window,
    sweeps_of,
    taps_of,
)

__all__ = [
    "convolve",
    "convolve1d",
    "correlate",
    "correlate1d",
    "gaussian_filter",
    "gaussian_filter1d",
    "uniform_filter",
    "uniform_filter1d",
]


Pass = Callable[[ndarray, float, Type], ndarray]
"""A linear filter of a real image, given `cval` and the dtype of the result."""


def _in_turn(input: ndarray, passes: Sequence[Pass], cval: complex, dtype: Type) -> ndarray:
    """Applies linear filters one after another, rounding to `dtype` after each."""
    fill = on_host(cval).item()
    # SciPy truncates a boolean result like a byte.
    kept = numpy.dtype("B") if dtype.kind == "b" else real_dtype(dtype)

    def filtered(image: ndarray, fill: float) -> ndarray:
        for apply in passes:
            image = apply(image, float(fill), kept)
        return image

    if input.dtype.kind == "c":
        return from_parts([filtered(input.real, fill.real), filtered(input.imag, fill.imag)], dtype)
    if numpy.iscomplexobj(fill):
        raise ValueError("cval cannot be complex when the input is real")
    return filtered(input, fill).astype(dtype, "C", copy=not passes)


def apply_passes(input: ndarray, passes: Sequence[Pass], output: Output, cval: complex) -> ndarray:
    """Filters with real weights, one after another."""
    dtype = output_dtype(output, input.dtype, input.shape, input.dtype.kind == "c")
    return written(_in_turn(input, passes, cval, dtype), output)


def _weighted(window: Window, weights: HostArray, mirror: int = 0) -> Pass:
    gain = numpy.abs(weights).sum() * (1 + abs(mirror))
    is_whole = (weights == numpy.rint(weights)).all()

    def apply(image: ndarray, cval: float, dtype: Type) -> ndarray:
        is_exact = is_whole and sums_exactly(image.dtype, gain, cval, 24)
        work = SINGLE if is_exact else summing_dtype(image.dtype, dtype, weights.size)
        return window.products(image, clpy.asarray(weights, work), mirror, work.type(cval), dtype)

    return apply


def line_pass(image: ndarray, weights: Any, axis: int, mode: str, origin: int = 0) -> Pass:
    """A correlation along one axis. It adds in SciPy's order, so integers truncate the same way."""
    weights = numpy.asarray(weights, float)
    size, mirror = len(weights), 0
    taps = [size - 1, *range(size - 1)]
    before, after = weights[: size // 2], weights[: size // 2 : -1]
    for sign in (-1, 1):
        if size % 2 and (before == sign * after).all():
            taps, mirror = [size // 2, *range(size // 2)], sign
    return _weighted(line_window(image, axis, size, origin, mode, taps), weights[taps], mirror)


def _with_weights(
    input: ndarray,
    weights: HostArray,
    make_pass: Callable[[HostArray], Pass],
    output: Output,
    cval: complex,
) -> ndarray:
    """Complex weights are applied one part at a time."""
    if weights.dtype.kind != "c":
        return apply_passes(input, [make_pass(weights.astype(float))], output, cval)
    dtype = output_dtype(output, input.dtype, input.shape, is_complex=True)
    parts = weights.real.astype(float), weights.imag.astype(float)
    result, turned = (_in_turn(input, [make_pass(part)], cval, dtype) for part in parts)
    if input.dtype.kind == "c":
        result.real -= turned.imag
    result.imag += turned.real
    return written(result, output)


def _correlate(
    input: ndarray,
    weights: Any,
    output: Output,
    mode: Mode,
    cval: complex,
    origin: Integers,
    axes: Axes,
    is_convolution: bool,
) -> ndarray:
    ndim, weights = device_array(input).ndim, on_host(weights)
    chosen = chosen_axes(axes, ndim)
    if weights.size == 0:
        if numpy.count_nonzero(weights.shape) != len(chosen):
            raise RuntimeError(f"weights of shape {weights.shape} do not fit {len(chosen)} axes")
        weights = numpy.zeros((1,) * len(chosen), weights.dtype)
    weights = spread_window(weights, chosen, ndim, "weights")
    origins = spread(for_each_axis(origin, len(chosen), "origin"), chosen, ndim, 0)
    modes = spread(for_each_axis(mode, len(chosen), "mode"), chosen, ndim, "nearest")
    if is_convolution:
        weights, origins = numpy.flip(weights), mirrored_origins(weights.shape, origins)
    elif weights.dtype.kind == "c":
        weights = weights.conj()
    sweeps = sweeps_of(input, weights.shape, range(ndim), origins, modes)

    def make_pass(weights: HostArray) -> Pass:
        if not weights.any():
            return lambda image, _, dtype: clpy.zeros(image.shape, dtype)
        # Zero weights are skipped, so they keep a NaN out.
        return _weighted(Window(sweeps, taps_of(weights)), weights[weights != 0])

    return _with_weights(input, numpy.asarray(weights), make_pass, output, cval)


def correlate(
    input: ndarray,
    weights: ndarray,
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The sum of each element's neighbours times the conjugate `weights`."""
    return _correlate(input, weights, output, mode, cval, origin, axes, is_convolution=False)


def convolve(
    input: ndarray,
    weights: ndarray,
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The sum of each element's neighbours times the `weights` in reverse."""
    return _correlate(input, weights, output, mode, cval, origin, axes, is_convolution=True)


def _line_of(weights: Any) -> HostArray:
    if (line := on_host(weights)).ndim != 1 or line.size == 0:
        raise RuntimeError(f"weights must be a vector with an element, not of shape {line.shape}")
    return line


def correlate1d(
    input: ndarray,
    weights: Any,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> ndarray:
    """`correlate` along one axis."""
    line, axis = _line_of(weights).conj(), one_axis(axis, device_array(input).ndim)
    return _with_weights(
        input, line, lambda part: line_pass(input, part, axis, mode, origin), output, cval
    )


def convolve1d(
    input: ndarray,
    weights: Any,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> ndarray:
    """`convolve` along one axis."""
    line = _line_of(weights)[::-1].conj()
    return correlate1d(input, line, axis, output, mode, cval, *mirrored_origins(line.shape, origin))


def _mean(window: Window, size: int) -> Pass:
    def apply(image: ndarray, cval: float, dtype: Type) -> ndarray:
        # In float32 the kernel adds in a tree, so the number of terms costs no accuracy.
        is_exact = kind_of(dtype) != "f" and sums_exactly(image.dtype, size, cval, 20)
        work = SINGLE if is_exact else summing_dtype(image.dtype, dtype, 1)
        return window.mean(image, work.type(cval), dtype)

    return apply


def uniform_filter1d(
    input: ndarray,
    size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    origin: int = 0,
) -> ndarray:
    """The mean of `size` neighbours along one axis."""
    window = line_window(input, one_axis(axis, device_array(input).ndim), size, origin, mode)
    return apply_passes(input, [_mean(window, size)], output, cval)


def uniform_filter(
    input: ndarray,
    size: Integers = 3,
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    origin: Integers = 0,
    axes: Axes = None,
) -> ndarray:
    """The mean of a box around each element."""
    sides = box_windows(input, chosen_axes(axes, device_array(input).ndim), size, origin, mode)
    return apply_passes(input, [_mean(*side) for side in sides], output, cval)


def _gaussian(sigma: float, order: int, truncate: float, radius: int | None) -> HostArray:
    """The weights that correlate an image with a derivative of the Gaussian."""
    sigma = float(sigma)
    radius = int(float(truncate) * sigma + 0.5) if radius is None else radius
    if not isinstance(radius, numbers.Integral) or radius < 0:
        raise ValueError(f"the radius must be a non-negative integer, not {radius}")
    if not 0 <= order <= 1000:
        raise ValueError(f"order must be non-negative and 1,000 at most, not {order}")
    if sigma == 0:
        raise ValueError("sigma must not be zero")
    x, variance = numpy.arange(int(radius), -int(radius) - 1, -1), sigma * sigma
    weights = numpy.exp(-0.5 / variance * x**2)
    previous, weights = 0 * weights, weights / weights.sum()
    for n in range(int(order)):  # The recurrence of the Hermite functions.
        previous, weights = weights, -(x * weights + n * previous) / variance
    return numpy.asarray(weights)


def gaussian_filter1d(
    input: ndarray,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Output = None,
    mode: str = "reflect",
    cval: complex = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> ndarray:
    """`gaussian_filter` along one axis."""
    return correlate1d(input, _gaussian(sigma, order, truncate, radius), axis, output, mode, cval)


def gaussian_filter(
    input: ndarray,
    sigma: float | Sequence[float],
    order: Integers = 0,
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    truncate: float = 4.0,
    radius: Integers | None = None,
    axes: Axes = None,
) -> ndarray:
    """The convolution with a Gaussian or a derivative of it, cut off at `truncate` sigmas."""
    chosen = chosen_axes(axes, device_array(input).ndim)
    named = {"sigma": sigma, "order": order, "mode": mode, "radius": radius}
    columns = [for_each_axis(value, len(chosen), name) for name, value in named.items()]
    passes = [
        line_pass(input, _gaussian(sigma, order, truncate, radius), axis, mode)
        for axis, sigma, order, mode, radius in zip(chosen, *columns, strict=True)
        if sigma > 1e-15
    ]
    return apply_passes(input, passes, output, cval)
