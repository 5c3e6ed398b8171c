"""Questions about the memory under arrays. None of them reads an element."""

import sys
from types import SimpleNamespace
from typing import Any

import numpy

from .._arguments import device_array
from .._native import ndarray
from .._records import bytes_under

__all__ = ["byte_bounds", "may_share_memory", "shares_memory", "who"]


def _outline(a: ndarray, storage_address: int = 1 << 32) -> numpy.ndarray:
    """A NumPy array with the layout of `a` and no memory, so that NumPy can reason about it."""
    interface = {
        "data": (storage_address + a._offset * a.itemsize, True),
        "shape": a.shape,
        "strides": a.strides,
        "typestr": f"|V{a.itemsize}",
        "version": 3,
    }
    return numpy.asarray(SimpleNamespace(__array_interface__=interface))


def shares_memory(a: ndarray, b: ndarray, max_work: Any = None) -> bool:
    """Whether some byte belongs to both arrays."""
    effort: Any = {None: -1, "MAY_SHARE_EXACT": -1, "MAY_SHARE_BOUNDS": 0}.get(max_work, max_work)
    a, b = bytes_under(device_array(a)), bytes_under(device_array(b))
    if not a._shares_storage(b):
        return False
    compare = numpy.may_share_memory if effort == 0 else numpy.shares_memory
    return compare(_outline(a), _outline(b), effort)


def may_share_memory(a: ndarray, b: ndarray, max_work: Any = None) -> bool:
    """Whether the spans of memory of two arrays overlap."""
    try:
        return shares_memory(a, b, max_work or 0)
    except numpy.exceptions.TooHardError:
        return True


def byte_bounds(a: ndarray) -> tuple[int, int]:
    """The address of the lowest byte of `a`, and the one after its highest."""
    a = bytes_under(device_array(a))
    storage_address = a.data.ptr - a._offset * a.itemsize
    return (
        numpy.lib.array_utils.byte_bounds(_outline(a, storage_address))
        if a.size
        else (a.data.ptr,) * 2
    )


def who(vardict: dict[str, Any] | None = None) -> None:
    """Prints the arrays in a dictionary; by default, in the caller's globals."""
    variables = sys._getframe(1).f_globals if vardict is None else vardict
    arrays = {name: a for name, a in sorted(variables.items()) if isinstance(a, ndarray)}
    rows = [
        (name, " x ".join(map(str, a.shape)), str(a.nbytes), a.dtype.name)
        for name, a in arrays.items()
    ]
    if rows:
        rows.insert(0, ("Name", "Shape", "Bytes", "Type"))
        widths = [max(map(len, column)) + 4 for column in zip(*rows, strict=True)]
        print("\n".join("".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    total = sum({id(a): a.nbytes for a in arrays.values()}.values())
    print(f"\nUpper bound on total bytes  =       {total}")
