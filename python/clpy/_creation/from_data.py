"""Arrays from data that already exists, on the host or on a device."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy

from .. import _native
from .._arguments import device_array, on_device
from .._native import ndarray
from .._typing import ArrayLike, DType
from ..cuda.device import Device

__all__ = [
    "array",
    "asanyarray",
    "asarray",
    "ascontiguousarray",
    "asfortranarray",
    "astype",
    "copy",
    "fromfunction",
    "fromiter",
]


class ImplicitConversionError(TypeError):
    """NumPy tried to read a device array."""


def array(
    obj: ArrayLike,
    dtype: DType = None,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    *,
    blocking: bool = False,
) -> ndarray:
    """An array on the current device with the values of `obj`.

    Host data is copied before this returns, so the caller may change it at once.
    """
    order = order or "K"
    if isinstance(obj, ndarray):
        source = obj if subok or type(obj) is ndarray else obj.view(ndarray)
        if source._device_id != _native.current_device():
            source = source.copy("K")
        result = source.astype(source.dtype if dtype is None else dtype, order, copy=bool(copy))
        if copy is False and not result._shares_storage(obj):
            raise ValueError("unable to avoid a copy; use copy=None or asarray to allow one")
    elif copy is False:
        raise ValueError("data on the host must be copied; use copy=None or asarray")
    elif hasattr(obj, "__cupy_get_ndarray__"):
        result = array(obj.__cupy_get_ndarray__(), dtype, copy, order)
    else:
        try:
            result = _from_host(obj, dtype, order)
        except ImplicitConversionError:
            if not isinstance(obj, list | tuple):
                raise
            stacked = _from_nested(obj, dtype)
            result = stacked.astype(stacked.dtype, order, copy=False)
    missing = ndmin - result.ndim
    return result.reshape((1,) * missing + result.shape) if missing > 0 else result


def _from_nested(items: Any, dtype: DType) -> ndarray:
    """Stacks a sequence that holds device arrays, without a visit to the host."""
    parts = [asarray(item, dtype) for item in items]
    shapes = {part.shape for part in parts}
    if len(shapes) > 1:
        raise ValueError(f"the items of a sequence must have one shape, not {sorted(shapes)}")
    result = ndarray((len(parts), *shapes.pop()), _native.result_type(*{p.dtype for p in parts}))
    for index, part in enumerate(parts):
        result[index] = part
    return result


def _from_host(obj: Any, dtype: DType, order: Any) -> ndarray:
    host = numpy.asarray(obj, dtype, order)
    if not host.dtype.isnative:
        host = host.astype(host.dtype.newbyteorder("="))
    if host.dtype == object and isinstance(obj, list | tuple) and obj:
        raise ImplicitConversionError("the items may be objects that wrap device arrays")
    if host.flags.fnc or order in ("F", "f"):
        return _native.upload(host.T).T
    return _native.upload(host if host.flags.c_contiguous else host.copy())


def asarray(
    a: ArrayLike,
    dtype: DType = None,
    order: str | None = None,
    *,
    device: Device | None = None,
    copy: bool | None = None,
    blocking: bool = False,
) -> ndarray:
    """`a` as an array on the current device: `a` itself if it already is one that fits."""
    return on_device(device, array, a, dtype, copy, order)


def asanyarray(
    a: ArrayLike,
    dtype: DType = None,
    order: str | None = None,
    *,
    copy: bool | None = None,
    blocking: bool = False,
) -> ndarray:
    """Like `asarray`, but an instance of a subclass stays one."""
    return array(a, dtype, copy, order, subok=True)


def ascontiguousarray(a: ArrayLike, dtype: DType = None) -> ndarray:
    """`a` in C order, with at least one axis."""
    return array(a, dtype, None, "C", ndmin=1)


def asfortranarray(a: ArrayLike, dtype: DType = None) -> ndarray:
    """`a` in Fortran order, with at least one axis."""
    return array(a, dtype, None, "F", ndmin=1)


def copy(a: ArrayLike, order: str = "K") -> ndarray:
    """A copy on the current device. As in CuPy, that of a NumPy array stays on the host."""
    if isinstance(a, numpy.ndarray):
        return a.copy(order)  # type: ignore[arg-type, return-value]
    return array(a, order=order)


def astype(
    x: ndarray, dtype: DType, /, *, copy: bool = True, device: Device | None = None
) -> ndarray:
    """The elements cast to `dtype`. Without `copy`, it may be `x` itself."""
    return on_device(device, array, device_array(x), dtype, copy or None, "K", True)


def fromfunction(function: Callable[..., Any], shape: Any, **keywords: Any) -> ndarray:
    """An upload of what `function` gives for NumPy arrays of the coordinates in `shape`."""
    return array(numpy.fromfunction(function, shape, **keywords))


def fromiter(iter: Iterable[Any], dtype: DType, count: int = -1) -> ndarray:
    """A vector of the values that an iterable yields; with `count`, of only so many."""
    return array(numpy.fromiter(iter, dtype, count))
