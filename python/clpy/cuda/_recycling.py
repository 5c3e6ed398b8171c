"""Free lists over an allocator that is written in Python."""

import threading
import weakref
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from ._addresses import checked_size

GRANULE = 512


def rounded(size: int) -> int:
    """The next multiple of `GRANULE`."""
    return -(-checked_size(size) // GRANULE) * GRANULE


class FreeLists:
    """Keeps blocks by their size."""

    def __init__(self, allocator: Callable[[int], Any]) -> None:
        self._allocator = allocator
        self._free: dict[int, list[Any]] = defaultdict(list)
        self._used_bytes = 0
        # The garbage collector may give a block back while this thread holds the lock.
        self._lock = threading.RLock()

    def has_free(self, size: int) -> bool:
        """Whether a block of this size waits to be reused."""
        return bool(self._free.get(size))

    def take(self, size: int) -> Any:
        """A free block of this size, or else a new one."""
        with self._lock:
            if self.has_free(size):
                return self._free[size].pop()
        try:
            return self._allocator(size)
        except MemoryError:
            self.free_unused()
            return self._allocator(size)

    def lend(self, block: Any, size: int, user: object) -> Callable[[], object]:
        """Takes `block` back when `user` dies, or at the first call of the result."""
        with self._lock:
            self._used_bytes += size
        return weakref.finalize(user, self._give_back, block, size)

    def _give_back(self, block: Any, size: int) -> None:
        with self._lock:
            self._used_bytes -= size
            self._free[size].append(block)

    def usage(self) -> tuple[int, int, int]:
        """The used bytes, free bytes and free blocks."""
        with self._lock:
            counts = {size: len(blocks) for size, blocks in self._free.copy().items()}
        free_bytes = sum(size * count for size, count in counts.items())
        return self._used_bytes, free_bytes, sum(counts.values())

    def free_unused(self) -> None:
        """Releases the blocks that are not lent."""
        with self._lock:
            self._free = defaultdict(list)
