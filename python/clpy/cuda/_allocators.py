"""Which allocator gives new arrays their memory.

The engine serves the built-in allocators and pools itself, so arrays stay deferred. Any other
function is called once for each new array, which is then stored in the memory that it returns.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .. import _native
from . import memory_hook
from ._addresses import checked_size
from ._pointers import (
    ASYNC_POOL,
    UNPOOLED,
    MemoryPointer,
    UnownedMemory,
    _malloc,
    malloc_async,
    malloc_managed,
)
from ._pools import Allocator, MemoryAsyncPool, MemoryPool, default_pool
from .device import get_device_id


class _ThreadState(threading.local):
    allocator: Allocator | None = None
    is_allocating = False


_thread = _ThreadState()
_for_process: Allocator = default_pool.malloc


def _engine_pool(allocator: Allocator) -> _native.Pool | None:
    """The engine's pool that does what `allocator` would."""
    if getattr(allocator, "__func__", None) in (MemoryPool.malloc, MemoryAsyncPool.malloc):
        return allocator.__self__._engine  # type: ignore[attr-defined]
    if allocator is malloc_async:
        return ASYNC_POOL
    return UNPOOLED if allocator in (_malloc, malloc_managed) else None


def _change(old: Allocator | None, new: Allocator | None) -> _native.Pool:
    """Notes a change of allocator, and returns the pool that the engine should now use."""
    if not (new is None or callable(new)):
        raise TypeError(f"an allocator must be callable, not {type(new).__name__}")
    was_custom, is_custom = (a is not None and _engine_pool(a) is None for a in (old, new))
    memory_hook.count_interceptors(is_custom - was_custom)
    return (new is not None and _engine_pool(new)) or _native.Pool.standard()


def get_allocator() -> Allocator:
    """The function from a size to a `MemoryPointer` that serves this thread."""
    return _for_process if _thread.allocator is None else _thread.allocator


def set_allocator(allocator: Allocator | None = None) -> None:
    """Chooses the allocator of all threads. With `None`, no pool is used."""
    global _for_process
    if _thread.allocator is not None:
        raise ValueError("set_allocator cannot be called inside using_allocator")
    allocator = _malloc if allocator is None else allocator
    _change(_for_process, allocator).use_in_process()
    _for_process = allocator


def _get_thread_local_allocator() -> Allocator | None:
    return _thread.allocator


def _set_thread_local_allocator(allocator: Allocator | None) -> None:
    pool = _change(_thread.allocator, allocator)
    _native.use_pool_in_thread(None if allocator is None else pool)
    _thread.allocator = allocator


@contextmanager
def using_allocator(allocator: Allocator | None = None) -> Iterator[None]:
    """Chooses this thread's allocator for a block. With `None`, no pool is used."""
    previous = _thread.allocator
    _set_thread_local_allocator(_malloc if allocator is None else allocator)
    try:
        yield
    finally:
        _set_thread_local_allocator(previous)


def alloc(size: int) -> MemoryPointer:
    """Device memory from the current allocator."""
    return get_allocator()(checked_size(size))


def custom_memory(size: int) -> MemoryPointer | None:
    """The memory for a new array, unless the engine can be left to find it."""
    if _thread.is_allocating or (_engine_pool(get_allocator()) and not memory_hook.current()):
        return None
    # An allocator or a hook may make arrays of its own.
    _thread.is_allocating = True
    try:
        pointer = alloc(size)
    finally:
        _thread.is_allocating = False
    if not isinstance(pointer, MemoryPointer):
        raise TypeError(f"the allocator must return a MemoryPointer, not {type(pointer).__name__}")
    if pointer._bytes.size < size:
        raise ValueError(f"the allocator gave {pointer._bytes.size} of the {size} bytes asked for")
    return pointer


class _FunctionMemory(UnownedMemory):
    _release: Callable[[int, int], object] | None = None

    def __del__(self) -> None:
        if self._release is not None:
            self._release(self.ptr, self.device_id)


class PythonFunctionAllocator:
    """An allocator made of `malloc_func(size, device_id)` and `free_func(ptr, device_id)`.

    The addresses must be ClPy's, such as those of `runtime.malloc`.
    """

    def __init__(
        self, malloc_func: Callable[[int, int], int], free_func: Callable[[int, int], object]
    ) -> None:
        self._malloc_func, self._free_func = malloc_func, free_func

    def malloc(self, size: int) -> MemoryPointer:
        """Memory from `malloc_func`, which goes to `free_func` once nothing refers to it."""
        if size == 0:
            return _malloc(0)
        memory = _FunctionMemory(self._malloc_func(size, get_device_id()), size, self)
        memory._release = self._free_func
        return MemoryPointer(memory, 0)
