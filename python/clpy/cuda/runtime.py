"""The calls of the CUDA runtime that programs make directly. Addresses and streams are integers."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .. import _native, _profile
from .._native import CUDARuntimeError
from . import _addresses, _constants, _properties
from ._constants import *  # noqa: F403
from ._pointers import ManagedMemory, Memory, MemoryAsync
from .device import Device, get_device_id
from .pinned_memory import PinnedMemory, is_memory_pinned
from .stream import BaseStream, Stream

is_hip = False

globals().update({f"cudaDevAttr{name}": number for number, name, *_ in _properties.ATTRIBUTES})

# What was handed out as a bare integer, and lives until it is freed.
_device_memory: dict[int, Memory] = {}
_host_memory: dict[int, PinnedMemory] = {}
_streams: dict[int, Stream] = {}


def runtimeGetVersion() -> int:
    """The CUDA release whose language kernels are written in."""
    return _properties.CUDA_VERSION


driverGetVersion = runtimeGetVersion


def getDeviceCount() -> int:
    """How many OpenCL devices ClPy can use."""
    return _native.device_count()


def getDevice() -> int:
    """The number of this thread's current device."""
    return get_device_id()


def setDevice(device: int) -> None:
    """Makes a device this thread's current one."""
    Device(device).use()


def deviceSynchronize() -> None:
    """Runs the current device's deferred work, and waits for it."""
    Device().synchronize()


def getDeviceProperties(device: int) -> dict[str, Any]:
    """A device's name and limits, under the field names of `cudaDeviceProp`."""
    return _properties.properties_of(int(device))


def deviceGetAttribute(attrib: int, device: int) -> int:
    """One of a device's limits, chosen by a `cudaDevAttr` constant."""
    for number, name, *_ in _properties.ATTRIBUTES:
        if number == attrib:
            return Device(device).attributes[name]
    raise CUDARuntimeError(f"OpenCL devices have no counterpart of CUDA's attribute {attrib}")


def deviceGetPCIBusId(device: int) -> str:
    """A device's PCI address, if its driver gives one."""
    return Device(device).pci_bus_id


def deviceGetByPCIBusId(pci_bus_id: str) -> int:
    """The number of the device at a PCI address."""
    return Device.from_pci_bus_id(pci_bus_id).id


def deviceCanAccessPeer(device: int, peerDevice: int) -> int:
    """Never: copies between devices pass through the host."""
    for number in (device, peerDevice):
        _properties.open_device(number)
    return 0


def deviceEnablePeerAccess(peerDevice: int) -> None:
    """Always raises, since one device cannot reach another's memory."""
    raise CUDARuntimeError("OpenCL devices cannot reach each other's memory; copy the array")


def deviceSetLimit(limit: int, value: int) -> None:
    """Has no effect, since OpenCL drivers size their stacks and `printf` buffers themselves."""


def memGetInfo() -> tuple[int, int]:
    """The current device's free and total bytes."""
    return Device().mem_info


def _hand_out(registry: dict[int, Any], owner: Any) -> int:
    if owner.ptr:
        registry[owner.ptr] = owner
    return owner.ptr


def _take_back(registry: dict[int, Any], ptr: int, source: str) -> None:
    if ptr and registry.pop(ptr, None) is None:
        raise CUDARuntimeError(f"{ptr:#x} did not come from {source}, or was released before")


def malloc(size: int) -> int:
    """The address of `size` new bytes on the current device, which live until `free`."""
    return _hand_out(_device_memory, Memory(size))


def mallocManaged(size: int, flags: int = _constants.cudaMemAttachGlobal) -> int:
    """Ordinary device memory: the host cannot read it through its address."""
    return _hand_out(_device_memory, ManagedMemory(size))


def mallocAsync(size: int, stream: int) -> int:
    """Like `malloc`, from the pool of `malloc_async`."""
    return _hand_out(_device_memory, MemoryAsync(size, BaseStream(stream)))


def free(ptr: int) -> None:
    """Releases what `malloc` or one of its relatives gave."""
    _take_back(_device_memory, ptr, "malloc")


def freeAsync(ptr: int, stream: int) -> None:
    """The same as `free`."""
    free(ptr)


def hostAlloc(size: int, flags: int) -> int:
    """The address of `size` new bytes of pinned memory, which live until `freeHost`."""
    return _hand_out(_host_memory, PinnedMemory(size, flags))


def freeHost(ptr: int) -> None:
    """Releases what `hostAlloc` gave."""
    _take_back(_host_memory, ptr, "hostAlloc")


class PointerAttributes(NamedTuple):
    device: int
    devicePointer: int
    hostPointer: int
    type: int


def pointerGetAttributes(ptr: int) -> PointerAttributes:
    """The device and the kind of memory that an address belongs to."""
    found = _native.array_at(ptr)
    if found is not None:
        is_managed = isinstance(_device_memory.get(ptr - found._offset), ManagedMemory)
        kind = _constants.memoryTypeManaged if is_managed else _constants.memoryTypeDevice
        return PointerAttributes(found._device_id, ptr, 0, kind)
    if is_memory_pinned(ptr):
        return PointerAttributes(get_device_id(), 0, ptr, _constants.memoryTypeHost)
    return PointerAttributes(_constants.cudaInvalidDeviceId, 0, ptr, 0)


def pointerGetMemoryType(ptr: int) -> int:
    """The `memoryType` constant of an address, or zero for unknown memory."""
    return pointerGetAttributes(ptr).type


def _bytes_at(ptr: int, size: int, is_on_device: bool | None) -> _addresses.Bytes:
    if is_on_device is None:
        is_on_device = _native.array_at(ptr) is not None
    if is_on_device:
        return _addresses.first(_addresses.device_bytes(ptr), size)
    return _addresses.host_bytes(ptr, size)


def _sides(kind: int) -> tuple[bool | None, bool | None]:
    """Whether a copy's target and source are on a device; `None` leaves it to the address."""
    if kind not in range(5):
        raise CUDARuntimeError(f"{kind} is not a kind of memcpy")
    return (None, None) if kind == _constants.memcpyDefault else (bool(kind & 1), bool(kind & 2))


def memcpyAsync(dst: int, src: int, size: int, kind: int, stream: int) -> None:
    """A copy to or from the host has finished when this returns."""
    to_device, from_device = _sides(kind)
    if size:
        target, source = _bytes_at(dst, size, to_device), _bytes_at(src, size, from_device)
        _addresses.copy(target, source, BaseStream(stream))


def memcpy(dst: int, src: int, size: int, kind: int) -> None:
    """Copies `size` bytes on the default stream, in the direction that `kind` names."""
    memcpyAsync(dst, src, size, kind, 0)


def memcpyPeerAsync(
    dst: int, dstDevice: int, src: int, srcDevice: int, size: int, stream: int
) -> None:
    """Copies `size` bytes from one device to another, through the host."""
    if size:
        # Two devices may have the same address, and the current one is searched first.
        with Device(srcDevice):
            source = _bytes_at(src, size, True)
        with Device(dstDevice):
            target = _bytes_at(dst, size, True)
        _addresses.copy(target, source, BaseStream(stream))


def memcpyPeer(dst: int, dstDevice: int, src: int, srcDevice: int, size: int) -> None:
    """`memcpyPeerAsync` on the default stream."""
    memcpyPeerAsync(dst, dstDevice, src, srcDevice, size, 0)


def memsetAsync(ptr: int, value: int, size: int, stream: int) -> None:
    """Sets `size` bytes of device memory to the low byte of `value`."""
    if size:
        _addresses.copy(_bytes_at(ptr, size, True), int(value) & 0xFF, BaseStream(stream))


def memset(ptr: int, value: int, size: int) -> None:
    """`memsetAsync` on the default stream."""
    memsetAsync(ptr, value, size, 0)


def streamCreateWithFlags(flags: int) -> int:
    """The handle of a new stream, which lives until `streamDestroy`."""
    return _hand_out(_streams, Stream(non_blocking=bool(flags & _constants.streamNonBlocking)))


def streamCreate() -> int:
    """`streamCreateWithFlags` with the default flags."""
    return streamCreateWithFlags(_constants.streamDefault)


def streamDestroy(stream: int) -> None:
    """Releases what `streamCreate` gave."""
    _take_back(_streams, stream, "streamCreate")


def streamSynchronize(stream: int) -> None:
    """Waits for a stream's work."""
    BaseStream(stream).synchronize()


def streamQuery(stream: int) -> int:
    """Zero if the stream is done, and otherwise `cudaErrorNotReady`."""
    return 0 if BaseStream(stream).done else 600


_profiler_ends: list[Callable[[], None]] = []


def profilerStart() -> None:
    """Begins a range named "profiler" in any running `clpy.profile()`."""
    if not _profiler_ends:
        _profiler_ends.append(_profile.begin_range("profiler"))


def profilerStop() -> None:
    """Ends the range that `profilerStart` began."""
    if _profiler_ends:
        _profiler_ends.pop()()
