"""Checks and conversions of the arguments that the image routines share.

The classes of the errors are SciPy's, which are often `RuntimeError`.
"""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy

from clpy import asnumpy, ndarray
from clpy._arguments import device_array, some_axes
from clpy._typing import Axes, DType

HostArray = numpy.ndarray[Any, Any]

Output = ndarray | DType | None
"""An array to fill, or the dtype of a new one."""

MODES = (
    *("constant", "nearest", "reflect", "mirror", "wrap"),
    *("grid-constant", "grid-mirror", "grid-wrap"),
)


def on_host(value: Any, dtype: Any = None) -> HostArray:
    """A small argument that the host must read, such as weights or a footprint."""
    return numpy.asarray(asnumpy(value), dtype)


def real_image(input: ndarray) -> ndarray:
    """`input`, which must be a real array on a device."""
    if device_array(input).dtype.kind == "c":
        raise TypeError("Complex type not supported")
    return input


def checked_mode(mode: str) -> str:
    """The name of a boundary mode."""
    if not isinstance(mode, str) or mode not in MODES:
        raise RuntimeError(f"boundary mode not supported: {mode!r} is not in {', '.join(MODES)}")
    return mode


def for_each_axis(value: Any, count: int, name: str) -> list[Any]:
    """`count` values, from one for all or from one for each."""
    if isinstance(value, ndarray):
        value = value.get()
    if isinstance(value, str) or not numpy.iterable(value):
        return [value] * count
    if len(values := list(value)) != count:
        raise RuntimeError(f"{name} must have one value or {count}, not {len(values)}")
    return values


def chosen_axes(axes: Axes, ndim: int) -> tuple[int, ...]:
    """`some_axes`, with SciPy's error for what is no integer."""
    is_integers = isinstance(axes, Iterable) or numpy.isscalar(axes)
    if axes is not None and not is_integers:
        raise ValueError("axes must be an integer, several integers, or None")
    return some_axes(axes, ndim)


def output_dtype(
    output: Output, default: DType, shape: Sequence[int], is_complex: bool = False
) -> numpy.dtype[Any]:
    """The dtype of a result of `shape`. Pass the result and `output` to `written` afterwards."""
    if isinstance(output, ndarray | numpy.ndarray):
        if device_array(output).shape != tuple(shape):
            raise RuntimeError(f"output shape not correct: {output.shape}, not {tuple(shape)}")
        dtype = output.dtype
    else:
        dtype = numpy.dtype(default if output is None else output)
    if not is_complex or dtype.kind == "c":
        return dtype
    if isinstance(output, ndarray | str):
        raise RuntimeError("output must have complex dtype")
    if output is not None:
        warnings.warn("promoting specified output dtype to complex", stacklevel=3)
    return numpy.promote_types(dtype, "F")


def written(result: ndarray, output: Output) -> ndarray:
    """`result`, or else the array `output` with the result in it."""
    if not isinstance(output, ndarray):
        return result
    if result is not output:
        output[...] = result
    return output
