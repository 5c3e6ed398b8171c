"""Private names of CuPy that published packages import."""


class PerformanceWarning(RuntimeWarning):
    """A call works, but much more slowly than another would."""
