"""DLPack, in both directions. The capsules themselves are made and read natively."""

import warnings
from typing import Any

import numpy

from .. import _native
from .._arguments import on_device
from .._array.extend import extend
from .._creation import array, asarray
from .._index_maps import dense_steps
from .._native import ndarray
from ..cuda._addresses import view_host
from ..cuda.device import Device
from ..cuda.stream import BaseStream

__all__ = ["fromDlpack", "from_dlpack"]

HOST, OPENCL = 1, 4
# Memory that CUDA or ROCm has page-locked is still the host's.
_HOST_KINDS = (HOST, 3, 11)
_VERSION = (1, 0)
_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "complex": 5, "bool": 6}


def _encode(dtype: numpy.dtype[Any]) -> tuple[int, int, int]:
    return _CODES[dtype.name.rstrip("0123456789")], 8 * dtype.itemsize, 1


def _decode(code: int, bits: int, lanes: int) -> numpy.dtype[Any]:
    if (code, bits, lanes) == (_CODES["bfloat"], 16, 1):
        import ml_dtypes

        return numpy.dtype(ml_dtypes.bfloat16)
    for dtype in map(numpy.dtype, "?bBhHiIlLqQefdFD"):
        if _encode(dtype) == (code, bits, lanes):
            return dtype
    raise BufferError(f"no dtype has DLPack's code {code} with {bits} bits and {lanes} lanes")


def _shares_host(device: Device) -> bool:
    return device._opened.has_host_addresses()


def _export(a: ndarray, device: tuple[int, int], copy: bool | None, is_versioned: bool) -> Any:
    source: ndarray | numpy.ndarray
    owner: object
    if device not in ((HOST, 0), (OPENCL, a._device_id)):
        raise BufferError(
            f"an array can be exported to the host, (1, 0), or on its own device, "
            f"{OPENCL, a._device_id}, but not to {device}"
        )
    if device[0] == HOST and (copy or not _shares_host(a.device)):
        if copy is False:
            raise BufferError(f"an array on '{a.device.name}' cannot reach the host without a copy")
        source = owner = a.get(order="A")
        data, offset, copy = source.ctypes.data, 0, True
    else:
        source = on_device(a.device, a.copy, "K") if copy else a
        lease = _native.Lease(source)
        # The array may hold the memory of a user's allocator.
        owner = (lease, source)
        data, offset = (
            (lease.host_address or 0, 0) if device[0] == HOST else (lease.buffer, lease.offset)
        )
    description = {
        "data": data,
        "byte_offset": offset,
        "device": device,
        "dtype": _encode(a.dtype),
        "shape": a.shape,
        "strides": [stride // a.itemsize for stride in source.strides],
        "is_copy": bool(copy),
    }
    return _native.to_capsule(description, owner, is_versioned)


def _import(capsule: Any, device: Device | None, copy: bool | None) -> ndarray:
    tensor = _native.from_capsule(capsule)
    (kind, number), dtype, shape = tensor["device"], _decode(*tensor["dtype"]), tensor["shape"]
    strides = tensor["strides"] or dense_steps(shape)
    rest = (dtype, shape, strides, None, tensor["owner"])
    if copy is False and tensor["is_read_only"]:
        raise BufferError("read-only memory cannot be shared, since every ClPy array is writable")
    copy = True if tensor["is_read_only"] else copy
    if kind == OPENCL:
        place = (tensor["data"], tensor["byte_offset"])
        shared = on_device(number, _native.adopt_memory, *place, *rest)
        target = shared.device if device is None else device
        if copy is False and Device(target) != shared.device:
            raise BufferError("an array cannot move to another device without a copy")
        return asarray(shared, device=target, copy=copy)
    if kind not in _HOST_KINDS:
        raise BufferError(
            f"the memory of DLPack's device type {kind} is not OpenCL's or the host's"
        )
    address = tensor["data"] + tensor["byte_offset"]
    if not copy and on_device(device, lambda: _shares_host(Device())):
        return on_device(device, _native.adopt_memory, None, address, *rest)
    if copy is False:
        raise BufferError("this device cannot work in the host's memory, so it needs a copy")
    first = view_host(address, dtype.itemsize * (0 not in shape))
    host = numpy.lib.stride_tricks.as_strided(
        first.view(f"V{dtype.itemsize}"), shape, [stride * dtype.itemsize for stride in strides]
    )
    return on_device(device, array, host.view(dtype))


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> ndarray:
    """An array with the contents of another library's, in the same memory where that can be.

    With `copy=False` the memory is always shared, and with `copy=True` never.
    """
    if isinstance(x, ndarray):
        return asarray(x[...], device=x.device if device is None else device, copy=copy)
    if not hasattr(x, "__dlpack__"):
        return _import(x, device, copy)
    if x.__dlpack_device__()[0] not in (*_HOST_KINDS, OPENCL):
        if copy is False:
            raise BufferError("the memory of another kind of device cannot be shared")
        return _import(x.__dlpack__(max_version=_VERSION, dl_device=(HOST, 0)), device, True)
    try:
        capsule = x.__dlpack__(max_version=_VERSION)
    except TypeError:
        # The protocol's way to find a producer from before versions.
        capsule = x.__dlpack__()
    return _import(capsule, device, copy)


def _deprecate(old: str, new: str) -> None:
    category = numpy.exceptions.VisibleDeprecationWarning
    warnings.warn(f"{old} is deprecated; use {new}", category, stacklevel=3)


def fromDlpack(dltensor: Any) -> ndarray:
    """The array in a capsule. Deprecated: use `from_dlpack`."""
    _deprecate("fromDlpack", "from_dlpack")
    return _import(dltensor, None, None)


@extend(ndarray)
class _Methods(ndarray):
    def __dlpack_device__(self) -> tuple[int, int]:
        """The host, if the device works in its memory, since far more libraries can read that."""
        return (HOST, 0) if _shares_host(self.device) else (OPENCL, self._device_id)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A capsule of the array, which has been computed by the time this returns."""
        # Only consumers of CUDA's memory ask for -1. mpi4py would take a `cl_mem` for an address.
        if stream == -1:
            raise BufferError("OpenCL memory has no address for this library; pass `.get()`")
        if not isinstance(stream, int | BaseStream | None):
            raise ValueError(f"stream must be None, a Stream or its handle, not {stream!r}")
        kind, number = self.__dlpack_device__() if dl_device is None else dl_device
        is_versioned = max_version is not None and max_version[0] >= _VERSION[0]
        return _export(self, (int(kind), int(number)), copy, is_versioned)

    def toDlpack(self) -> Any:
        """A capsule of the array. Deprecated: use the other library's `from_dlpack`."""
        _deprecate("toDlpack", "the other library's from_dlpack")
        return self.__dlpack__()
