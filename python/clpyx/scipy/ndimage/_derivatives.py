"""Edge detectors, Laplacians and the magnitudes of gradients."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import clpy
from clpy import ndarray
from clpy._arguments import device_array, one_axis
from clpy._typing import Axes

from ._arguments import Output, checked_mode, chosen_axes, for_each_axis, output_dtype, written
from ._dtypes import Type
from ._linear import apply_passes, correlate1d, gaussian_filter, line_pass
from ._windows import Mode, spread

__all__ = [
    "gaussian_gradient_magnitude",
    "gaussian_laplace",
    "generic_gradient_magnitude",
    "generic_laplace",
    "laplace",
    "prewitt",
    "sobel",
]

_Derivative = Callable[[int, Type, str], ndarray]
"""Takes the axis, the dtype of the result and the boundary mode."""


def _edges(
    input: ndarray, smoothing: list[int], axis: int, output: Output, mode: Mode, cval: complex
) -> ndarray:
    axis = one_axis(axis, device_array(input).ndim)
    modes = for_each_axis(mode, input.ndim, "mode")
    across = [line_pass(input, smoothing, k, modes[k]) for k in range(input.ndim) if k != axis]
    along = line_pass(input, [-1, 0, 1], axis, modes[axis])
    return apply_passes(input, [along, *across], output, cval)


def prewitt(
    input: ndarray,
    axis: int = -1,
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
) -> ndarray:
    """The central difference along `axis`, summed with weights 1, 1, 1 along each other."""
    return _edges(input, [1, 1, 1], axis, output, mode, cval)


def sobel(
    input: ndarray,
    axis: int = -1,
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
) -> ndarray:
    """The central difference along `axis`, summed with weights 1, 2, 1 along each other."""
    return _edges(input, [1, 2, 1], axis, output, mode, cval)


def _total(terms: Iterable[ndarray]) -> ndarray:
    return functools.reduce(clpy.add, terms)


def _magnitude(terms: Iterable[ndarray]) -> ndarray:
    return clpy.sqrt(_total(term * term for term in terms))


def _combined(
    input: ndarray,
    derivative: _Derivative,
    combine: Callable[[Iterable[ndarray]], ndarray],
    output: Output,
    mode: Mode,
    axes: Axes,
) -> ndarray:
    chosen = chosen_axes(axes, device_array(input).ndim)
    dtype = output_dtype(output, input.dtype, input.shape)
    modes = map(checked_mode, for_each_axis(mode, len(chosen), "mode"))
    terms = (derivative(axis, dtype, mode) for axis, mode in zip(chosen, modes, strict=True))
    result = combine(terms) if chosen else input.copy()
    return written(result.astype(dtype, "C", copy=False), output)


def _users(
    input: ndarray,
    function: Callable[..., Any],
    cval: complex,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any] | None,
) -> _Derivative:
    def derivative(axis: int, dtype: Type, mode: str) -> ndarray:
        result = clpy.zeros(input.shape, dtype)
        function(input, axis, result, mode, cval, *arguments, **(keywords or {}))
        return result

    return derivative


def _gaussian(
    input: ndarray, sigma: Any, order: int, cval: complex, options: Mapping[str, Any]
) -> _Derivative:
    def derivative(axis: int, dtype: Type, mode: str) -> ndarray:
        orders = [order * (k == axis) for k in range(input.ndim)]
        return gaussian_filter(input, sigma, orders, dtype, mode, cval, **options)

    return derivative


def generic_laplace(
    input: ndarray,
    derivative2: Callable[..., Any],
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> ndarray:
    """The sum over the axes of what `derivative2(input, axis, output, mode, cval)` writes."""
    derivative = _users(input, derivative2, cval, extra_arguments, extra_keywords)
    return _combined(input, derivative, _total, output, mode, axes)


def laplace(
    input: ndarray,
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    *,
    axes: Axes = None,
) -> ndarray:
    """The sum of the second differences along the axes."""

    def derivative(axis: int, dtype: Type, mode: str) -> ndarray:
        return correlate1d(input, [1, -2, 1], axis, dtype, mode, cval)

    return _combined(input, derivative, _total, output, mode, axes)


def gaussian_laplace(
    input: ndarray,
    sigma: float | Sequence[float],
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    *,
    axes: Axes = None,
    **kwargs: Any,
) -> ndarray:
    """The Laplacian from Gaussian derivatives. Other keywords go to `gaussian_filter`."""
    chosen = chosen_axes(axes, device_array(input).ndim)
    sigmas = spread(for_each_axis(sigma, len(chosen), "sigma"), chosen, input.ndim, 0)
    return _combined(input, _gaussian(input, sigmas, 2, cval, kwargs), _total, output, mode, axes)


def generic_gradient_magnitude(
    input: ndarray,
    derivative: Callable[..., Any],
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> ndarray:
    """The norm over the axes of what `derivative(input, axis, output, mode, cval)` writes."""
    along = _users(input, derivative, cval, extra_arguments, extra_keywords)
    return _combined(input, along, _magnitude, output, mode, axes)


def gaussian_gradient_magnitude(
    input: ndarray,
    sigma: float | Sequence[float],
    output: Output = None,
    mode: Mode = "reflect",
    cval: complex = 0.0,
    *,
    axes: Axes = None,
    **kwargs: Any,
) -> ndarray:
    """The norm of the Gaussian derivatives. Other keywords go to `gaussian_filter`."""
    derivative = _gaussian(input, sigma, 1, cval, kwargs)
    return _combined(input, derivative, _magnitude, output, mode, axes)
