"""The class of arrays of records, and the ways to make one."""

import contextlib
import math
from typing import Any, NoReturn

import numpy

from .. import _native
from .._arguments import check_casts, deliver, device_array, integers, one_axis, some_axes
from .._native import ndarray
from .._typing import Axes, DType, Shape
from . import fields
from .fields import Cells
from .layout import check_supported, fields_of, is_records


class NotForRecords(TypeError, AttributeError):
    """Something that only arrays of numbers can do. `hasattr` takes it for a no."""

    def __init__(self, what: str, dtype: numpy.dtype[Any]) -> None:
        super().__init__(f"{what} is not supported for the dtype {dtype}; use one field or a view")


class Records:
    """An array of records, kept as an array of their bytes.

    It passes `isinstance` as an `ndarray`, so routines that only move axes work on it. It is not
    one underneath, so nothing native can mistake its bytes for numbers.
    """

    def __init__(self, data: ndarray, dtype: numpy.dtype[Any], base: Any = None) -> None:
        self._bytes, self.dtype, self.base = data, dtype, base

    __class__ = property(lambda self: ndarray)
    __hash__ = None  # type: ignore[assignment]
    __array_ufunc__ = None

    ndim = property(lambda self: self._bytes.ndim - 1)
    size = property(lambda self: math.prod(self.shape))
    itemsize = property(lambda self: self.dtype.itemsize)
    nbytes = property(lambda self: self._bytes.nbytes)
    strides = property(lambda self: self._bytes.strides[:-1])
    data = property(lambda self: self._bytes.data)
    T = property(lambda self: self.transpose())
    _device_id = property(lambda self: self._bytes._device_id)
    _c_contiguous = property(lambda self: self._bytes._c_contiguous)
    _f_contiguous = property(lambda self: self.T._c_contiguous)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._bytes.shape[:-1]

    @shape.setter
    def shape(self, shape: Shape) -> None:
        self._bytes = self.reshape(shape, copy=False)._bytes

    def __getattr__(self, name: str) -> NoReturn:
        if hasattr(ndarray, name):
            raise NotForRecords(name, self.dtype)
        raise AttributeError(f"'ndarray' object has no attribute {name!r}")

    def __cupy_get_ndarray__(self) -> NoReturn:
        raise NotForRecords("this operation", self.dtype)

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(self.get())

    def _derived(self, data: ndarray, dtype: numpy.dtype[Any] | None = None) -> "Records":
        owner = self if self.base is None else self.base
        base = owner if data._shares_storage(self._bytes) else None
        return Records(data, self.dtype if dtype is None else dtype, base)

    def _shares_storage(self, other: Any) -> bool:
        return self._bytes._shares_storage(bytes_under(other))

    def _memory_order(self, order: str) -> list[int]:
        if order in "Aa":
            order = "F" if self._f_contiguous and not self._c_contiguous else "C"
        return [axis for axis in self._bytes._memory_order(order) if axis != self.ndim]

    def _broadcast_to(self, shape: Shape) -> "Records":
        return self._derived(self._bytes._broadcast_to((*integers(shape), self.itemsize)))

    def transpose(self, *axes: Any) -> "Records":
        """A view with the axes in another order; by default, reversed."""
        given = axes[0] if len(axes) == 1 else axes or None
        order = range(self.ndim)[::-1] if given is None else some_axes(given, self.ndim)
        return self._derived(self._bytes.transpose((*order, self.ndim)))

    def swapaxes(self, axis1: int, axis2: int) -> "Records":
        """A view with two axes exchanged."""
        first, second = one_axis(axis1, self.ndim), one_axis(axis2, self.ndim)
        return self._derived(self._bytes.swapaxes(first, second))

    def squeeze(self, axis: Axes = None) -> "Records":
        """A view without the given axes of one element; by default, without all of them."""
        axes = (k for k in some_axes(axis, self.ndim) if axis is not None or self.shape[k] == 1)
        return self._derived(self._bytes.squeeze(tuple(axes)))

    def reshape(self, *shape: Any, order: str | None = None, copy: bool | None = None) -> "Records":
        """The same records in another shape: a view where the strides allow one."""
        extents = integers(shape[0] if len(shape) == 1 else shape)
        if order in ("F", "f") or (order in ("A", "a") and self.flags.fnc):
            return self.T.reshape(extents[::-1], copy=copy).T
        return self._derived(self._bytes.reshape(*extents, self.itemsize, copy=copy))

    def ravel(self, order: str | None = None) -> "Records":
        """The records along one axis: a view where possible."""
        ordered = self.transpose(self._memory_order(order or "C"))
        return (ordered if ordered._c_contiguous else ordered.copy()).reshape(self.size)

    def flatten(self, order: str | None = None) -> "Records":
        """A copy of the records along one axis."""
        return self.ravel(order).copy()

    def copy(self, order: str | None = None) -> "Records":
        """A copy, on the current device."""
        axes = self._memory_order(order or "C")
        return _arranged(self.transpose(axes)._bytes.copy(), self.dtype, axes)

    def view(self, dtype: DType = None, type: Any = None) -> Any:
        """The same memory as another dtype."""
        if type not in (None, ndarray):
            raise NotForRecords("a subclass", self.dtype)
        return self if dtype is ndarray else view(self, self.dtype if dtype is None else dtype)

    def astype(
        self,
        dtype: DType,
        order: str | None = None,
        casting: str | None = None,
        subok: bool | None = None,
        copy: bool | None = True,
    ) -> Any:
        """The records cast to `dtype`, field by field. Without `copy`, it may be this array."""
        is_kept = (
            order in (None, "K", "k") or self.transpose(self._memory_order(order))._c_contiguous
        )
        if not copy and is_kept and self.dtype == dtype:
            return self
        return cast(self, dtype, order, casting)

    def get(
        self,
        stream: Any = None,
        order: str | None = None,
        out: numpy.ndarray | None = None,
        blocking: bool = True,
    ) -> numpy.ndarray:
        """A copy on the host, as a NumPy array."""
        axes = self._memory_order(order or "C")
        host = self.transpose(axes)._bytes.get(stream).view(self.dtype)[..., 0]
        host = host.transpose(numpy.argsort(axes))
        if out is None:
            return host
        self._check_matches(out)
        out[...] = host
        return out

    def set(self, arr: numpy.ndarray, stream: Any = None) -> None:
        """Replaces the records with those of a NumPy array of the same shape and dtype."""
        self._check_matches(arr)
        with contextlib.nullcontext() if stream is None else stream:
            self[...] = upload(arr)

    def _check_matches(self, host: Any) -> None:
        if not isinstance(host, numpy.ndarray) or host.dtype != self.dtype:
            raise TypeError(f"expected a numpy.ndarray of {self.dtype}")
        if host.shape != self.shape:
            raise ValueError(f"the NumPy array has shape {host.shape}, not {self.shape}")

    def item(self) -> Any:
        """The one record, as a tuple."""
        return self.get().item()

    def fill(self, value: Any) -> None:
        """Sets every record to one value."""
        if isinstance(value, ndarray) and value.ndim:
            raise ValueError("a non-scalar array cannot be used for fill")
        self[...] = value

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self._field(key)
        if _names_fields(key):
            return self._derived(self._bytes, self.dtype[key])
        try:
            return self._derived(self._bytes[_with_all_bytes(key)])
        except IndexError as error:
            refusal = error
        self._bytes[..., 0][key]  # Raises the same, without counting the axis of bytes.
        raise refusal

    def take(self, indices: Any, axis: int | None = None, out: Any = None) -> Any:
        """The records at `indices`, which wrap around, along an axis or among all."""
        source = self.ravel() if axis is None else self
        taken = source._bytes.take(indices, one_axis(axis or 0, source.ndim))
        return deliver(self._derived(taken), out)  # type: ignore[arg-type]

    def _field(self, name: str) -> Any:
        found = [field for field in fields_of(self.dtype) if field.name == name]
        if not found:
            raise ValueError(f"{self.dtype} has no field of name {name}")
        cells = _cells(self).field(found[0])
        return self._derived(*cells) if is_records(cells.dtype) else _view_of_numbers(cells)

    def __setitem__(self, key: Any, value: Any) -> None:
        selected = self[key]
        if not is_records(selected.dtype):
            selected[...] = value
            return
        is_view = self._shares_storage(selected)
        if not isinstance(value, ndarray):
            host = numpy.array(value, selected.dtype)
            if is_view and host.size != 1:
                raise ValueError("only one record can be assigned from the host: use clpy.asarray")
            value = upload(host)
        elif self._shares_storage(value):
            value = value.copy()
        fields.assign(_cells(selected), _cells(value))
        if not is_view:
            self._bytes[_with_all_bytes(key)] = selected._bytes

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, numpy.void):
            other = upload(numpy.asarray(other))
        if type(other) is not Records:
            raise TypeError(f"records can only be compared with records, not {type(other)}")
        numpy.promote_types(self.dtype, other.dtype)  # Raises unless the fields correspond.
        return fields.equal(_cells(self), _cells(other))

    def __ne__(self, other: Any) -> Any:
        return ~(self == other)


def _borrowed(name: str) -> property:
    return property(lambda self: getattr(ndarray, name).__get__(self))


# These members of `ndarray` are written in terms of the ones above.
for _name in """flags device cstruct tolist tobytes tofile dump dumps __iter__ __contains__ __copy__
__deepcopy__ __reduce__ __repr__ __str__ __array__""".split():
    setattr(Records, _name, _borrowed(_name))


def bytes_under(a: Any) -> ndarray:
    """An array of numbers with the memory of `a`."""
    return a._bytes if type(a) is Records else a


def _cells(a: Any) -> Cells:
    return Cells(a._bytes, a.dtype) if type(a) is Records else Cells.of(a)


def _names_fields(key: Any) -> bool:
    return isinstance(key, list) and bool(key) and all(isinstance(item, str) for item in key)


def _with_all_bytes(key: Any) -> tuple[Any, ...]:
    return (*key, slice(None)) if isinstance(key, tuple) else (key, slice(None))


def _view_of_numbers(cells: Cells) -> ndarray:
    if cells.bytes.size and not cells.is_aligned:
        raise ValueError(
            f"a result array with dtype {cells.dtype} here is not sufficiently aligned for GPUs "
            "or other devices; make_aligned_dtype gives records whose fields are"
        )
    return cells.numbers()


def _arranged(data: ndarray, dtype: numpy.dtype[Any], axes: list[int]) -> Records:
    """New records from bytes whose axes are in the order of memory, which `axes` gives."""
    return Records(data.transpose((*map(axes.index, range(len(axes))), len(axes))), dtype)


def _zeros(shape: tuple[int, ...], dtype: numpy.dtype[Any], axes: list[int]) -> Records:
    check_supported(dtype)
    extents = (*(shape[axis] for axis in axes), dtype.itemsize)
    return _arranged(_native.filled(extents, 0, "uint8", "C"), dtype, axes)


def filled(shape: list[int], value: Any, dtype: numpy.dtype[Any], order: str | None) -> Records:
    """Records that all have one value."""
    if order not in (None, "C", "F"):
        raise ValueError("order must be 'C' or 'F'")
    result = _zeros(tuple(shape), dtype, sorted(range(len(shape)), reverse=order == "F"))
    if type(value) is not int or value != 0:
        result.fill(value)
    return result


def upload(host: numpy.ndarray) -> Records:
    """A copy on the device of a NumPy array of records."""
    check_supported(host.dtype)
    return Records(
        _native.upload(numpy.ascontiguousarray(host[..., None].view("uint8"))), host.dtype
    )


def cast(a: Any, dtype: DType, order: str | None, casting: str | None) -> Any:
    """`astype`, where either side has records."""
    dtype = numpy.dtype(dtype)
    check_casts([a.dtype], dtype, casting or "unsafe")
    result = _zeros(a.shape, dtype, a._memory_order(order or "K"))
    fields.assign(_cells(result), _cells(a))
    return result if is_records(dtype) else _cells(result).numbers()


def view(a: Any, dtype: DType) -> Any:
    """`ndarray.view`, where either side has records."""
    dtype, data = numpy.dtype(dtype), _cells(a).bytes
    check_supported(dtype)
    if dtype.itemsize != a.itemsize:
        if a.ndim == 0 or (a.shape[-1] > 1 and a.size and a.strides[-1] != a.itemsize):
            raise ValueError("to change the size of an element, the last axis must be contiguous")
        count, rest = divmod(a.shape[-1] * a.itemsize, dtype.itemsize)
        if rest:
            raise ValueError(f"the last axis does not hold a whole number of {dtype}")
        data = data.reshape(*a.shape[:-1], count, dtype.itemsize)
    if is_records(dtype):
        return Records(data, dtype, a if a.base is None else a.base)
    return _view_of_numbers(Cells(data, dtype))


def join(parts: list[Any], axis: int, stacked: bool, out: Any, dtype: DType, casting: str) -> Any:
    """`concatenate` or `stack`, where a part or the result is not an array of numbers."""
    dtypes = [device_array(part).dtype for part in parts]
    if out is not None and dtype is not None:
        raise TypeError("out and dtype cannot both be given")
    dtype = dtype if out is None else device_array(out).dtype
    dtype = numpy.result_type(*set(dtypes)) if dtype is None else numpy.dtype(dtype)
    check_casts(dtypes, dtype, casting)
    axis = one_axis(axis, parts[0].ndim + stacked) if parts else 0
    converted = [bytes_under(part.astype(dtype, copy=False)) for part in parts]
    joined: Any = _native.join(converted, axis, stacked, None, None, "no")
    joined = Records(joined, dtype) if is_records(dtype) else joined
    return deliver(joined, out)
