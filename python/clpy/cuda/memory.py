"""Device memory: pointers, pools and allocators."""

from .._native import OutOfMemoryError
from ._allocators import (
    PythonFunctionAllocator,
    _get_thread_local_allocator,  # noqa: F401
    _set_thread_local_allocator,  # noqa: F401
    alloc,
    get_allocator,
    set_allocator,
    using_allocator,
)
from ._pointers import (
    BaseMemory,
    ManagedMemory,
    Memory,
    MemoryAsync,
    MemoryPointer,
    PooledMemory,
    UnownedMemory,
    _malloc,  # noqa: F401
    malloc_async,
    malloc_managed,
)
from ._pools import MemoryAsyncPool, MemoryPool, get_default_memory_pool

__all__ = [
    "BaseMemory",
    "ManagedMemory",
    "Memory",
    "MemoryAsync",
    "MemoryAsyncPool",
    "MemoryPointer",
    "MemoryPool",
    "OutOfMemoryError",
    "PooledMemory",
    "PythonFunctionAllocator",
    "UnownedMemory",
    "alloc",
    "get_allocator",
    "get_default_memory_pool",
    "malloc_async",
    "malloc_managed",
    "set_allocator",
    "using_allocator",
]
