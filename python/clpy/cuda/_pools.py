"""Pools of device memory."""

import warnings
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from .. import _native
from .._native import OutOfMemoryError, ndarray
from . import memory_hook
from ._addresses import first
from ._pointers import (
    ASYNC_POOL,
    MemoryPointer,
    PooledMemory,
    _malloc,
    malloc_async,
    malloc_managed,
)
from ._recycling import FreeLists, rounded
from .device import Device, get_device_id
from .stream import BaseStream

Allocator = Callable[[int], MemoryPointer]


class _CustomPool:
    """One device's pool over an allocator of the user's, with the methods of the engine's pools."""

    def __init__(self, allocator: Allocator) -> None:
        self._blocks, self._limit = FreeLists(allocator), 0
        self.has_free, self.usage = self._blocks.has_free, self._blocks.usage
        self.free_unused = self._blocks.free_unused

    def take(self, size: int) -> ndarray:
        if self._limit and not self.has_free(size):
            used, free, _ = self.usage()
            if used + size > self._limit:
                raise OutOfMemoryError(
                    f"out of memory allocating {size} bytes: {used} bytes are in use, "
                    f"and the pool is limited to {self._limit}"
                )
            if used + free + size > self._limit:
                self.free_unused()
        block = self._blocks.take(size)
        held = first(block._bytes, size)
        self._blocks.lend(block, size, held)
        return held

    def get_limit(self) -> int:
        return self._limit

    def set_limit(self, size: int) -> None:
        self._limit = size


class MemoryPool:
    """Keeps freed memory for reuse. Each device has its own part, and methods use the current one.

    Asking for its sizes first gives every reachable array its memory.
    """

    def __init__(self, allocator: Allocator | None = None) -> None:
        self._engine: _native.Pool | None = None
        if allocator is None or allocator in (_malloc, malloc_managed, malloc_async):
            self._engine = _native.Pool()
        else:
            self._custom: dict[int, _CustomPool] = defaultdict(lambda: _CustomPool(allocator))

    @property
    def _here(self) -> _native.Pool | _CustomPool:
        return self._engine or self._custom[get_device_id()]

    def malloc(self, size: int) -> MemoryPointer:
        """At least `size` bytes. Give this method to `set_allocator` to put arrays in the pool."""
        capacity = rounded(size)
        if capacity == 0:
            return _malloc(0)
        hooks = memory_hook.current()
        if not hooks:
            return MemoryPointer(PooledMemory(self._here.take(capacity), is_observed=True), 0)

        facts = {"device_id": get_device_id(), "mem_size": capacity}
        for hook in hooks:
            hook.malloc_preprocess(size=size, **facts)
        alloc_hooks = () if self._here.has_free(capacity) else hooks
        for hook in alloc_hooks:
            hook.alloc_preprocess(**facts)
        address = identity = 0
        try:
            memory = PooledMemory(self._here.take(capacity), is_observed=True)
            address, identity = memory.ptr, id(memory)
        finally:
            for hook in alloc_hooks:
                hook.alloc_postprocess(mem_ptr=address, **facts)
            for hook in hooks:
                hook.malloc_postprocess(size=size, mem_ptr=address, pmem_id=identity, **facts)
        return MemoryPointer(memory, 0)

    def used_bytes(self) -> int:
        """The memory that arrays hold."""
        return self._here.usage()[0]

    def free_bytes(self) -> int:
        """The memory that is kept for reuse."""
        return self._here.usage()[1]

    def total_bytes(self) -> int:
        """The bytes that the pool holds, in use or free."""
        return sum(self._here.usage()[:2])

    def n_free_blocks(self) -> int:
        """How many blocks wait to be reused."""
        return self._here.usage()[2]

    def free_all_blocks(self, stream: BaseStream | None = None) -> None:
        """Returns the memory that is kept for reuse to the driver. All streams share it."""
        self._here.free_unused()

    def free_all_free(self) -> None:
        """An old spelling of `free_all_blocks`."""
        warnings.warn("use free_all_blocks, not free_all_free", DeprecationWarning, stacklevel=2)
        self.free_all_blocks()

    def get_limit(self) -> int:
        """The most bytes that the pool may hold; zero if there is no limit."""
        return self._here.get_limit()

    def set_limit(self, size: int | None = None, fraction: float | None = None) -> None:
        """Limits the pool to `size` bytes, or a `fraction` of the device. Zero lifts the limit."""
        if fraction is not None:
            if size is not None:
                raise ValueError("give either size or fraction, not both")
            if not 0 <= fraction <= 1:
                raise ValueError(f"fraction must be from 0 to 1, not {fraction}")
            size = fraction * Device().capabilities["global_memory"]
        if size is not None and size < 0:
            raise ValueError(f"size cannot be negative, but it is {size}")
        self._here.set_limit(int(size or 0))


class MemoryAsyncPool(MemoryPool):
    """The pool of `malloc_async`. As in CUDA, all instances share it."""

    def __init__(self, pool_handles: Any = "current") -> None:
        if pool_handles not in ("current", "default"):
            raise ValueError(f"pool_handles must be 'current' or 'default', not {pool_handles!r}")
        self._engine = ASYNC_POOL

    def malloc(self, size: int) -> MemoryPointer:
        return malloc_async(size)

    def get_limit(self) -> int:
        """The most bytes that the pool may hold; 2**64 - 1 if there is no limit."""
        return super().get_limit() or 2**64 - 1


default_pool = MemoryPool()
default_pool._engine = _native.Pool.standard()


def get_default_memory_pool() -> MemoryPool:
    """The pool from which arrays take their memory, until another allocator is set."""
    return default_pool
