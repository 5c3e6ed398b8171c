"""Streams."""

import threading
from typing import ClassVar, Self

from .. import _native
from .device import Device

__all__ = ["Stream", "get_current_stream"]


class _Current(threading.local):
    def __init__(self) -> None:
        self.by_device: dict[int, Stream] = {}
        self.previous: list[Stream] = []


_current = _Current()


class Stream:
    """A queue of the current device. As a context manager, it takes the work of a block.

    Work on different streams is ordered wherever it touches the same memory.
    """

    null: ClassVar["Stream"]

    def __init__(self, null: bool = False, non_blocking: bool = False) -> None:
        self._own = None if null else Device()._opened.new_stream()
        self.device_id = -1 if null else Device().id

    @property
    def _queue(self) -> _native.Stream:
        return self._own or Device()._opened.default_stream()

    def use(self) -> Self:
        """Makes this the thread's current stream."""
        self._queue.make_current()
        _current.by_device[Device().id] = self
        return self

    def synchronize(self) -> None:
        """Computes this stream's arrays that are still reachable, and waits."""
        self._queue.synchronize()

    def __enter__(self) -> Self:
        _current.previous.append(get_current_stream())
        return self.use()

    def __exit__(self, *exception: object) -> None:
        _current.previous.pop().use()


Stream.null = Stream(null=True)


def get_current_stream() -> Stream:
    """The stream that takes this thread's work on the current device."""
    return _current.by_device.get(Device().id, Stream.null)
