"""The plans that were used last, for each thread and device."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from .._native import current_device, device_count
from ._job import Job
from ._plans import Plan, new_plan, type_of

__all__ = [
    "clear_plan_cache",
    "get_plan_cache",
    "get_plan_cache_max_memsize",
    "get_plan_cache_size",
    "set_plan_cache_max_memsize",
    "set_plan_cache_size",
    "show_plan_cache_info",
]

Key: TypeAlias = tuple[Any, ...]
UNLIMITED = -1


class Entry(NamedTuple):
    key: Key
    plan: Plan
    memsize: int

    def __repr__(self) -> str:
        return f"{type(self.plan).__name__} for {self.key}, {self.memsize} bytes"


class PlanCache:
    """Keeps at most `size` plans and `memsize` bytes. -1 is no limit, and 0 turns the cache off."""

    def __init__(self, size: int = 16, memsize: int = UNLIMITED, dev: int = -1) -> None:
        self._device = current_device() if dev == -1 else dev
        self.clear()
        self._limit(size, memsize)

    def clear(self) -> None:
        self._entries: OrderedDict[Key, Entry] = OrderedDict()
        self._hits = self._misses = 0

    def _limit(self, size: int, memsize: int) -> None:
        if min(size, memsize) < UNLIMITED:
            raise ValueError(f"a limit must be -1 or more, not {min(size, memsize)}")
        self._size, self._memsize = size, memsize
        while 0 <= size < len(self._entries) or 0 <= memsize < self.get_curr_memsize():
            self._entries.popitem(last=False)

    @property
    def _is_enabled(self) -> bool:
        return self._size != 0 and self._memsize != 0

    def get(self, key: Key, default: Any = None) -> Any:
        """The plan for `key`, which becomes the most recent."""
        if key not in self._entries:
            self._misses += self._is_enabled
            return default
        self._hits += 1
        self._entries.move_to_end(key)
        return self._entries[key].plan

    def __getitem__(self, key: Key) -> Plan | None:
        plan: Plan | None = self.get(key)
        if plan is None and self._is_enabled:
            raise KeyError(f"there is no plan for {key}")
        return plan

    def __setitem__(self, key: Key, plan: Plan) -> None:
        if self._is_enabled and 0 < self._memsize < plan.memsize:
            raise RuntimeError(f"the plan memsize is too large: {plan.memsize} > {self._memsize}")
        self._entries[key] = Entry(key, plan, plan.memsize)
        self._entries.move_to_end(key)
        self._limit(self._size, self._memsize)

    def __delitem__(self, key: Key) -> None:
        if self[key] is not None:
            del self._entries[key]

    def __iter__(self) -> Iterator[tuple[Key, Entry]]:
        """Goes from the most recent plan to the least. Plans may be used meanwhile."""
        last: Key = ()
        while True:
            keys = list(self._entries)
            place = keys.index(last) if last in self._entries else len(keys)
            if place == 0:
                return
            last = keys[place - 1]
            yield last, self._entries[last]

    def get_size(self) -> int:
        return self._size

    def set_size(self, size: int) -> None:
        self._limit(size, self._memsize)

    def get_memsize(self) -> int:
        return self._memsize

    def set_memsize(self, memsize: int) -> None:
        self._limit(self._size, memsize)

    def get_curr_size(self) -> int:
        return len(self._entries)

    def get_curr_memsize(self) -> int:
        return sum(entry.memsize for entry in self._entries.values())

    def show_info(self) -> None:
        print(self)

    def __repr__(self) -> str:
        size, memsize = (
            "(unlimited)" if n == UNLIMITED else n for n in (self._size, self._memsize)
        )
        lines = [
            f"FFT plans on device {self._device}{'' if self._is_enabled else ' (cache disabled)'}",
            f"plans: {self.get_curr_size()} / {size} (counts)",
            f"memory: {self.get_curr_memsize()} / {memsize} (bytes)",
            f"hits / misses: {self._hits} / {self._misses} (counts)",
        ]
        return "\n".join([*lines, *map(repr, reversed(self._entries.values()))])


class _Caches(threading.local):
    def __init__(self) -> None:
        self.by_device: dict[int, PlanCache] = {}


_caches = _Caches()


def cached_plan(job: Job) -> Plan:
    cache = get_plan_cache()
    key = (type_of(job), *[(step.points, step.lines) for step in job.steps])
    plan: Plan | None = cache.get(key)
    if plan is None:
        cache[key] = plan = new_plan(job)
    return plan


def get_plan_cache() -> PlanCache:
    """This thread's cache for the current device."""
    if (device := current_device()) not in _caches.by_device:
        _caches.by_device[device] = PlanCache(dev=device)
    return _caches.by_device[device]


def clear_plan_cache() -> None:
    """Empties this thread's cache for the current device."""
    get_plan_cache().clear()


def get_plan_cache_size() -> int:
    """The most plans that the current cache keeps; -1 if there is no limit."""
    return get_plan_cache().get_size()


def set_plan_cache_size(size: int) -> None:
    """Limits the plans that the current cache keeps. -1 lifts the limit."""
    get_plan_cache().set_size(size)


def get_plan_cache_max_memsize() -> int:
    """The most bytes that the current cache's plans may hold; -1 if there is no limit."""
    return get_plan_cache().get_memsize()


def set_plan_cache_max_memsize(size: int) -> None:
    """Limits the bytes that the current cache's plans may hold. -1 lifts the limit."""
    get_plan_cache().set_memsize(size)


def show_plan_cache_info() -> None:
    """Prints this thread's cache for each device."""
    for device in range(device_count()):
        print(_caches.by_device.get(device, f"FFT plans on device {device} (uninitialized)"))
