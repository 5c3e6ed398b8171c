"""Named ranges. They appear in a running `clpy.profile()`, and otherwise do nothing."""

import threading
from collections.abc import Callable

from .. import _profile

available = True


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.ends: list[Callable[[], None]] = []


_thread = _ThreadState()


def RangePush(message: str, id_color: int = -1) -> None:
    """Begins a range inside those that this thread has begun."""
    _thread.ends.append(_profile.begin_range(message, depth=len(_thread.ends)))


def RangePushC(message: str, color: int = 0) -> None:
    """`RangePush`. The colour is ignored."""
    RangePush(message)


def RangePop() -> None:
    """Ends this thread's innermost range, if it has one."""
    if _thread.ends:
        _thread.ends.pop()()


def Mark(message: str, id_color: int = -1) -> None:
    """A range with nothing in it."""
    RangePush(message)
    RangePop()


def MarkC(message: str, color: int = 0) -> None:
    """`Mark`. The colour is ignored."""
    Mark(message)
