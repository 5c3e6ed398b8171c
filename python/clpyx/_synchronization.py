"""Finding the places where the host waits for a device."""

from collections.abc import Iterator
from contextlib import contextmanager

from clpy._native import DeviceSynchronized, allow_waiting

__all__ = ["DeviceSynchronized", "allow_synchronize"]


@contextmanager
def allow_synchronize(allow: bool) -> Iterator[None]:
    """Unless `allow`, reading an array or synchronising a device in this thread's block raises."""
    before = allow_waiting(bool(allow))
    try:
        yield
    finally:
        allow_waiting(before)
