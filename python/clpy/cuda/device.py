"""Devices."""

import json
import threading
from collections.abc import Mapping
from functools import cache, total_ordering
from types import MappingProxyType
from typing import Any, Self, SupportsIndex

from .. import _native

__all__ = ["Device", "get_device_id"]


class _Entered(threading.local):
    def __init__(self) -> None:
        self.previous: list[int] = []


_entered = _Entered()


@cache
def _describe(number: int) -> dict[str, Any]:
    return json.loads(_native.Device(number).describe())


def get_device_id() -> int:
    """The number of the device on which this thread makes new arrays."""
    return _native.current_device()


@total_ordering
class Device:
    """One of the chosen OpenCL devices; by default, the current one.

    As a context manager, it is the current device for a block.
    """

    def __init__(self, device: "SupportsIndex | None" = None) -> None:
        self.id = get_device_id() if device is None else int(device)

    @property
    def _opened(self) -> _native.Device:
        if self.id < 0:
            raise _native.CUDARuntimeError(f"there is no device {self.id}")
        return _native.Device(self.id)

    @property
    def name(self) -> str:
        return _describe(self.id)["name"]

    @property
    def capabilities(self) -> Mapping[str, Any]:
        """What `python -m clpy info` lists for this device."""
        return MappingProxyType(_describe(self.id)["capabilities"])

    @property
    def mem_info(self) -> tuple[int, int]:
        """The free and total bytes. OpenCL cannot tell what other processes hold."""
        used, cached, *_ = self._opened.memory_usage()
        total = self.capabilities["global_memory"]
        return total - used - cached, total

    def use(self) -> Self:
        """Makes this the thread's current device."""
        self._opened.make_current()
        return self

    def synchronize(self) -> None:
        """Computes every array on this device that is still reachable, and waits."""
        self._opened.synchronize()

    def __enter__(self) -> Self:
        previous = get_device_id()
        self.use()
        _entered.previous.append(previous)
        return self

    def __exit__(self, *exception: object) -> None:
        Device(_entered.previous.pop()).use()

    def __index__(self) -> int:
        return self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __eq__(self, other: object) -> bool:
        return self.id == other.id if isinstance(other, Device) else NotImplemented

    def __lt__(self, other: "Device") -> bool:
        return self.id < other.id if isinstance(other, Device) else NotImplemented

    def __repr__(self) -> str:
        return f"<OpenCL Device {self.id}>"
