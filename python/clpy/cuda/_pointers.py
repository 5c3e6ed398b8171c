"""Allocations of device memory, and pointers into them."""

import operator
from functools import cached_property
from typing import Any, Self
from weakref import WeakValueDictionary, ref

from .. import _native
from .._native import ndarray
from . import memory_hook
from ._addresses import Address, checked_size, copy, device_bytes, first, host_bytes
from ._properties import open_device
from .device import Device, get_device_id
from .stream import BaseStream, get_current_stream

UNPOOLED = _native.Pool.unpooled()
ASYNC_POOL = _native.Pool()


class BaseMemory:
    """An allocation. A subclass that is not ours sets `ptr`, `size` and `device_id`."""

    size = 0
    device_id = 0
    _held: ndarray | None = None

    def _hold(self, held: ndarray) -> None:
        self._held, self.size, self.device_id = held, held.size, held._device_id

    @cached_property
    def ptr(self) -> int:
        """The address. Asking for it computes the contents, and keeps them in one buffer."""
        return self._held._address if self._held is not None and self.size else 0

    @property
    def device(self) -> Device:
        """The device that holds the memory."""
        return Device(self.device_id)

    @property
    def _bytes(self) -> ndarray:
        if self._held is not None:
            return self._held
        with self.device:
            return device_bytes(self.ptr) if self.size else UNPOOLED.take(0)

    def __int__(self) -> int:
        return self.ptr


class Memory(BaseMemory):
    """Memory on the current device that comes straight from the driver."""

    _pool = UNPOOLED

    def __init__(self, size: int) -> None:
        self._hold(self._pool.take(checked_size(size)))


class MemoryAsync(Memory):
    """Memory from the pool that every `MemoryAsyncPool` shares."""

    _pool = ASYNC_POOL

    def __init__(self, size: int, stream: BaseStream) -> None:
        super().__init__(size)
        self.stream_ref = ref(stream)


class ManagedMemory(Memory):
    """Ordinary device memory: the host cannot read it through its address."""

    def prefetch(self, stream: BaseStream, *, device_id: int | None = None) -> None:
        """A hint, which is checked and not needed. Device -1 is the host."""
        if device_id not in (None, -1):
            open_device(device_id)

    def advise(self, advise: int, dev: Device) -> None:
        """A hint, which is checked and not needed."""
        if advise not in range(1, 7):
            raise _native.CUDARuntimeError(f"{advise} is not a cudaMemAdvise value")


class UnownedMemory(BaseMemory):
    """Part of another ClPy allocation, named by its address. It keeps `owner` alive."""

    def __init__(self, ptr: int, size: int, owner: object, device_id: int = -1) -> None:
        self.ptr, self._owner = operator.index(ptr), owner
        with Device(get_device_id() if device_id < 0 else device_id):
            self._hold(first(device_bytes(ptr), size) if ptr or size else UNPOOLED.take(0))


class PooledMemory(BaseMemory):
    """A block of a pool. `is_observed` says whether memory hooks hear of its release."""

    _is_observed = False

    def __init__(self, held: ndarray, is_observed: bool = False) -> None:
        self._hold(held)
        self._is_observed = is_observed

    def free(self) -> None:
        """Gives the block back, once no array uses it."""
        hooks = memory_hook.current() if self._is_observed and self._held is not None else ()
        facts = self._facts() if hooks else {}
        for hook in hooks:
            hook.free_preprocess(**facts)
        self._held, self.ptr = None, 0
        for hook in hooks:
            hook.free_postprocess(**facts)

    def _facts(self) -> dict[str, int]:
        place = {"mem_ptr": self.ptr, "pmem_id": id(self)}
        return {"device_id": self.device_id, "mem_size": self.size} | place

    def __del__(self) -> None:
        # Modules are emptied while the interpreter exits.
        if self._is_observed and memory_hook is not None:
            self.free()


class Pointer:
    """An offset into `mem`, with C's arithmetic."""

    def __init__(self, mem: Any, offset: int) -> None:
        self.mem, self._offset = mem, operator.index(offset)

    @property
    def ptr(self) -> int:
        """The address."""
        return self.mem.ptr + self._offset

    def __int__(self) -> int:
        return self.ptr

    def __add__(self, offset: int) -> Self:
        return type(self)(self.mem, self._offset + operator.index(offset))

    __radd__ = __add__

    def __sub__(self, offset: int) -> Self:
        return self + -operator.index(offset)


class MemoryPointer(Pointer):
    """A place in device memory. A copy to or from the host has finished when it returns."""

    mem: BaseMemory

    @property
    def device_id(self) -> int:
        """The number of the device that holds the memory."""
        return self.mem.device_id

    @property
    def device(self) -> Device:
        """The device that holds the memory."""
        return Device(self.device_id)

    @property
    def _bytes(self) -> ndarray:
        """From here to the end of the allocation."""
        whole = self.mem._bytes
        if not 0 <= self._offset <= whole.size:
            raise _native.CUDARuntimeError(
                f"the pointer is at byte {self._offset} of an allocation of {whole.size}"
            )
        return whole[self._offset :]

    def copy_from_device_async(
        self, src: "MemoryPointer", size: int, stream: BaseStream | None = None
    ) -> None:
        """Copies `size` bytes from any device."""
        copy(first(self._bytes, size), first(src._bytes, size), stream)

    def copy_from_host_async(
        self, mem: Address, size: int, stream: BaseStream | None = None
    ) -> None:
        """Copies `size` bytes from an integer address or a `ctypes.c_void_p`."""
        copy(first(self._bytes, size), host_bytes(mem, size), stream)

    def copy_from_async(self, mem: Address, size: int, stream: BaseStream | None = None) -> None:
        """Copies `size` bytes from a `MemoryPointer`, or from the host."""
        if isinstance(mem, MemoryPointer):
            self.copy_from_device_async(mem, size, stream)
        else:
            self.copy_from_host_async(mem, size, stream)

    def copy_to_host_async(self, mem: Address, size: int, stream: BaseStream | None = None) -> None:
        """Copies `size` bytes to an integer address or a `ctypes.c_void_p`."""
        copy(host_bytes(mem, size), first(self._bytes, size), stream)

    def memset_async(self, value: int, size: int, stream: BaseStream | None = None) -> None:
        """Sets `size` bytes to the low byte of `value`."""
        copy(first(self._bytes, size), operator.index(value) & 0xFF, stream)

    copy_from_device, copy_from_host = copy_from_device_async, copy_from_host_async
    copy_from, copy_to_host, memset = copy_from_async, copy_to_host_async, memset_async

    def __repr__(self) -> str:
        return f"<MemoryPointer {self.ptr:#x} device={self.device_id} mem={self.mem!r}>"


def _malloc(size: int) -> MemoryPointer:
    return MemoryPointer(Memory(size), 0)


def malloc_managed(size: int) -> MemoryPointer:
    """An allocator that uses no pool."""
    return MemoryPointer(ManagedMemory(size), 0)


def malloc_async(size: int) -> MemoryPointer:
    """The allocator of every `MemoryAsyncPool`."""
    return MemoryPointer(MemoryAsync(size, get_current_stream()), 0)


_by_storage: WeakValueDictionary[int, PooledMemory] = WeakValueDictionary()


def pointer_to(a: ndarray) -> MemoryPointer:
    """The place of an array's first element. It computes nothing."""
    made_over = (a if a.base is None else a.base)._memptr
    if made_over is not None:
        mem = made_over.mem
    elif (mem := _by_storage.get(a._storage_id)) is None or mem._held is None:
        mem = _by_storage[a._storage_id] = PooledMemory(a._storage)
    return MemoryPointer(mem, a._offset * a.itemsize - mem._bytes._offset if mem.size else 0)
