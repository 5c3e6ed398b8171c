"""Checks and conversions of the arguments that routines share."""

import operator
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ._native import ndarray, ufunc
from ._typing import Axes, DType, Shape
from .cuda.device import Device

_complex = ufunc("complex")


def device_array(a: Any) -> ndarray:
    """`a` itself, which must already be on a device."""
    if not isinstance(a, ndarray):
        raise TypeError(f"Unsupported type {type(a)}: use clpy.asarray to move it to the device")
    return a


def any_array(a: Any) -> ndarray:
    """For a routine that only calls a method. As in CuPy, a NumPy array then stays on the host."""
    return a if isinstance(a, numpy.ndarray | numpy.generic) else device_array(a)  # type: ignore[return-value]


def integers(values: Shape) -> tuple[int, ...]:
    """One integer or several, as a tuple."""
    if type(values) is int:
        return (values,)
    if isinstance(values, list | tuple) or numpy.iterable(values):
        return tuple(map(operator.index, values))
    return (operator.index(values),)


def one_axis(axis: int, ndim: int) -> int:
    """An axis, checked and counted from the first."""
    return normalize_axis_index(axis, ndim)


def some_axes(axes: Axes, ndim: int) -> tuple[int, ...]:
    """Distinct axes, checked and counted from the first. `None` stands for all."""
    if type(axes) is int:
        return (normalize_axis_index(axes, ndim),)
    return tuple(range(ndim)) if axes is None else normalize_axis_tuple(integers(axes), ndim)


def listed_axes(axes: Axes, ndim: int) -> tuple[int, ...]:
    """Like `some_axes`, but an axis may come more than once."""
    return tuple(one_axis(k, ndim) for k in (range(ndim) if axes is None else integers(axes)))


def along(axis: int, start: int | None, stop: int | None) -> tuple[slice, ...]:
    """The subscript for `start:stop` on one axis, which counts from the first."""
    return (slice(None),) * axis + (slice(start, stop),)


def deliver(result: ndarray, out: ndarray | None) -> ndarray:
    """`result`, or else `out` with the result in it."""
    if out is None:
        return result
    if device_array(out).shape != result.shape:
        raise ValueError(f"the output has shape {out.shape}, but the result has {result.shape}")
    out[...] = result
    return out


def check_casts(sources: Iterable[DType], target: DType, casting: Any) -> None:
    """Raises unless the rule allows a cast from each of the dtypes to `target`."""
    for source in sources:
        if not numpy.can_cast(source, target, casting):
            raise TypeError(
                f"cannot cast {source} to {numpy.dtype(target)} by the rule '{casting}'"
            )


def on_device(device: Device | int | None, make: Callable[..., Any], *arguments: Any) -> Any:
    """Calls `make` with `device` as the current one. `None` leaves that as it is."""
    if device is None:
        return make(*arguments)
    if not isinstance(device, Device | int):
        raise ValueError(f"device must be a clpy.cuda.Device or its number, not {device!r}")
    with Device(device):
        return make(*arguments)


def kind_of(dtype: numpy.dtype[Any]) -> str:
    """`dtype.kind`, but "f" for bfloat16, which NumPy does not know to be a number."""
    return "f" if dtype.char == "E" else dtype.kind


def is_half(dtype: numpy.dtype[Any]) -> bool:
    """Whether it is float16 or bfloat16."""
    return dtype.char in "eE"


def precision_of(dtype: numpy.dtype[Any]) -> str:
    """The code of the real dtype to compute in: "f" for floats of up to 32 bits, else "d"."""
    return "f" if dtype.char in "eEfF" else "d"


def inexact(a: ndarray) -> ndarray:
    """`a`, with integers and booleans as float64."""
    return a.astype(float) if device_array(a).dtype.kind in "biu" else a


def limits_of(dtype: numpy.dtype[Any]) -> Any:
    """`numpy.finfo`, also of bfloat16."""
    return (sys.modules["ml_dtypes"] if dtype.char == "E" else numpy).finfo(dtype)


def parts_of(a: ndarray) -> tuple[ndarray, ...]:
    """Views of the real and imaginary parts of a complex array; a real one alone."""
    return (a.real, a.imag) if a.dtype.kind == "c" else (a,)


def from_parts(parts: Sequence[ndarray], dtype: DType) -> ndarray:
    """The C-contiguous array of `dtype` whose `parts_of` these are."""
    whole = parts[0] if len(parts) == 1 else _complex(*parts)
    return whole.astype(dtype, "C", copy=False)
