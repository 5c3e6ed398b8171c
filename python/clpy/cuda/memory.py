"""The memory pool."""

from .._native import OutOfMemoryError
from .device import Device

__all__ = ["MemoryPool", "OutOfMemoryError"]


class MemoryPool:
    """The current device's pool of buffers."""

    def used_bytes(self) -> int:
        """The memory that arrays hold. An array that is still pending holds none."""
        return Device()._opened.memory_usage()[0]

    def free_bytes(self) -> int:
        """The memory that is kept for reuse."""
        return Device()._opened.memory_usage()[1]

    def total_bytes(self) -> int:
        return self.used_bytes() + self.free_bytes()

    def n_free_blocks(self) -> int:
        return Device()._opened.memory_usage()[2]

    def free_all_blocks(self) -> None:
        """Returns the memory that is kept for reuse to the driver."""
        Device()._opened.free_unused_memory()

    def get_limit(self) -> int:
        """The most bytes that the pool may hold; zero if there is no limit."""
        return Device()._opened.memory_usage()[3]

    def set_limit(self, size: int) -> None:
        Device()._opened.set_memory_limit(size)


_default_pool = MemoryPool()


def get_default_memory_pool() -> MemoryPool:
    """The pool from which arrays take their memory."""
    return _default_pool
