"""`python -m clpy cache`."""

import sys

from .. import _native
from .._trace import format_bytes


def _describe(sizes: list[int]) -> str:
    return f"{len(sizes)} {'entry' if len(sizes) == 1 else 'entries'}, {format_bytes(sum(sizes))}"


def show() -> int:
    """Prints the folder and what it holds."""
    print(f"{_native.cache_folder() or 'No cache folder'}: {_describe(_native.cache_entries())}")
    return 0


def clear() -> int:
    """Removes ClPy's own files from the folder, and returns the exit status."""
    before = _native.cache_entries()
    _native.clear_cache()
    if left := _native.cache_entries():
        print(f"ClPy: {_native.cache_folder()} still holds {_describe(left)}", file=sys.stderr)
        return 1
    print(f"Removed {_describe(before)} from {_native.cache_folder()}")
    return 0
