"""What happens on numerical errors. As in CuPy, only linear algebra has a choice."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["errstate", "geterr", "seterr"]


class _Settings(threading.local):
    linalg = "ignore"


_settings = _Settings()


def geterr() -> dict[str, str | None]:
    """This thread's settings."""
    return dict.fromkeys(["divide", "over", "under", "invalid"]) | {"linalg": _settings.linalg}


def seterr(
    *,
    divide: str | None = None,
    over: str | None = None,
    under: str | None = None,
    invalid: str | None = None,
    linalg: str | None = None,
) -> dict[str, str | None]:
    """Changes this thread's settings, and returns the old ones. `linalg` is `ignore` or `raise`."""
    if {divide, over, under, invalid} != {None}:
        raise NotImplementedError("a device cannot report divide, over, under or invalid")
    if linalg not in (None, "ignore", "raise"):
        raise NotImplementedError(f"linalg must be 'ignore' or 'raise', not {linalg!r}")
    before = geterr()
    _settings.linalg = linalg or _settings.linalg
    return before


@contextmanager
def errstate(**settings: str | None) -> Iterator[None]:
    """Applies the settings of `seterr` during a block."""
    before = seterr(**settings)
    try:
        yield
    finally:
        seterr(**before)
