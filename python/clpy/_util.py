"""Private names of CuPy that published packages import."""

from ._kernels import clear_memo, memoize

__all__ = ["PerformanceWarning", "clear_memo", "memoize"]


class PerformanceWarning(RuntimeWarning):
    """A call works, but much more slowly than another would."""
