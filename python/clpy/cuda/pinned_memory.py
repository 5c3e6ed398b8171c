"""Host memory for transfers.

It is ordinary aligned memory: large transfers to a discrete GPU pass through the engine's own
page-locked buffers, wherever they start.
"""

from collections.abc import Callable
from weakref import WeakSet

import numpy

from .. import _native
from ._addresses import checked_size, view_host
from ._pointers import Pointer
from ._recycling import GRANULE, FreeLists, rounded

__all__ = [
    "PinnedMemory",
    "PinnedMemoryPointer",
    "PinnedMemoryPool",
    "alloc_pinned_memory",
    "set_pinned_memory_allocator",
]

_live: WeakSet["PinnedMemory"] = WeakSet()


class PinnedMemory:
    """An allocation on the host. Kernels cannot reach it, whatever `flags` asks for."""

    def __init__(self, size: int, flags: int = 0) -> None:
        self._block: object = numpy.empty(checked_size(size) + GRANULE, numpy.uint8)
        self.ptr, self.size = rounded(self._block.ctypes.data) if size else 0, size
        _live.add(self)

    def __int__(self) -> int:
        return self.ptr


class PinnedMemoryPointer(Pointer, _native.HostRange):
    """A place in pinned memory. It has the buffer protocol, as `numpy.frombuffer` needs."""

    mem: PinnedMemory

    def size(self) -> int:
        """The bytes from here to the end of the allocation."""
        return self.mem.size - self._offset

    @property
    def _host(self) -> numpy.ndarray:
        if not 0 <= self._offset <= self.mem.size:
            raise BufferError(
                f"the pointer is at byte {self._offset} of an allocation of {self.mem.size}"
            )
        return view_host(self.ptr, self.size())


Allocator = Callable[[int], PinnedMemoryPointer]


def _malloc(size: int) -> PinnedMemoryPointer:
    return PinnedMemoryPointer(PinnedMemory(size), 0)


class PooledPinnedMemory(PinnedMemory):
    """A block of a pool."""

    def __init__(self, blocks: FreeLists, size: int) -> None:
        # It is held even after `free`, so that an array over it never points to nothing.
        self._block = block = blocks.take(size)
        self.ptr, self.size = block.ptr, size
        self._give_back = blocks.lend(block, size, self)

    def free(self) -> None:
        """Gives the block back to its pool."""
        self._give_back()


class PinnedMemoryPool:
    """Keeps freed pinned memory for reuse."""

    def __init__(self, allocator: Allocator = _malloc) -> None:
        self._blocks = FreeLists(allocator)

    def malloc(self, size: int) -> PinnedMemoryPointer:
        """At least `size` bytes, from a free block if one fits."""
        if size == 0:
            return _malloc(0)
        return PinnedMemoryPointer(PooledPinnedMemory(self._blocks, rounded(size)), 0)

    def n_free_blocks(self) -> int:
        """How many blocks wait to be reused."""
        return self._blocks.usage()[2]

    def free_all_blocks(self) -> None:
        """Releases the blocks that are not in use."""
        self._blocks.free_unused()


default_pool = PinnedMemoryPool()
_allocator: Allocator = default_pool.malloc


def get_default_pinned_memory_pool() -> PinnedMemoryPool:
    """The pool of `alloc_pinned_memory`, until another allocator is set."""
    return default_pool


def set_pinned_memory_allocator(allocator: Allocator | None = None) -> None:
    """Chooses the allocator of `alloc_pinned_memory`. With `None`, no pool is used."""
    global _allocator
    _allocator = _malloc if allocator is None else allocator


def alloc_pinned_memory(size: int) -> PinnedMemoryPointer:
    """At least `size` bytes from the current allocator."""
    return _allocator(size)


def is_memory_pinned(data: int) -> bool:
    """Whether an address is in a live `PinnedMemory`."""
    return any(0 <= data - memory.ptr < memory.size for memory in list(_live))
