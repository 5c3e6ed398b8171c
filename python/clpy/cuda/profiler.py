"""CUDA's switch for an attached profiler. Ours is `clpy.profile()`, where it makes a range."""

from collections.abc import Iterator
from contextlib import contextmanager

from . import runtime


def start() -> None:
    """Begins the range "profiler" of any running `clpy.profile()`."""
    runtime.profilerStart()


def stop() -> None:
    """Ends the range that `start` began."""
    runtime.profilerStop()


@contextmanager
def profile() -> Iterator[None]:
    """Makes a block the range "profiler" of any running `clpy.profile()`."""
    start()
    try:
        yield
    finally:
        stop()
