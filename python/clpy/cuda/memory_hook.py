"""Callbacks on the allocations of memory pools."""

import threading
from typing import Self

from .. import _native

__all__ = ["MemoryHook"]


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.hooks: dict[str, MemoryHook] = {}


_thread = _ThreadState()
_lock = threading.Lock()
_interceptors = 0


def count_interceptors(change: int) -> None:
    """Counts the hooks and custom allocators. With none, new arrays make no call into Python."""
    global _interceptors
    with _lock:
        _interceptors += change
        _native.consult_allocator(_interceptors > 0)


def get_memory_hooks() -> dict[str, "MemoryHook"]:
    """This thread's hooks, by name."""
    return dict(_thread.hooks)


def current() -> tuple["MemoryHook", ...]:
    """This thread's hooks, the outermost first."""
    return tuple(_thread.hooks.values())


class MemoryHook:
    """As a context manager, hears of this thread's allocations in a block.

    Each new array takes its memory at once, so nothing in the block fuses. Every callback gets
    the keywords `device_id` and `mem_size`, the rounded size.
    """

    name = "MemoryHook"

    def __enter__(self) -> Self:
        if self.name in _thread.hooks:
            raise KeyError(f"a memory hook named {self.name} is already active")
        _thread.hooks[self.name] = self
        count_interceptors(1)
        return self

    def __exit__(self, *exception: object) -> None:
        del _thread.hooks[self.name]
        count_interceptors(-1)

    def alloc_preprocess(self, **facts: int) -> None:
        """Called before a pool asks the driver for memory."""

    def alloc_postprocess(self, **facts: int) -> None:
        """Called after that, with `mem_ptr`, which is zero on failure."""

    def malloc_preprocess(self, **facts: int) -> None:
        """Called before a pool is asked for `size` bytes."""

    def malloc_postprocess(self, **facts: int) -> None:
        """Called after that, with `size`, `mem_ptr` and `pmem_id`, the `id` of the memory."""

    def free_preprocess(self, **facts: int) -> None:
        """Called before memory returns to its pool, with `mem_ptr` and `pmem_id`."""

    def free_postprocess(self, **facts: int) -> None:
        """Called after that, with the same."""
