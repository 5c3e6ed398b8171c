"""The other side of `include/clpy.h`."""

import ctypes
import os
import struct
from typing import Any

from . import _native
from ._arguments import device_array
from ._records.layout import is_records

API_VERSION = 1
_MAX_DIMS, _MAX_ARRAYS = 64, 16
# ClPyLoan up to its arrays, ClPyArray up to its shape, and ClPyArgument.
_LOAN, _ARRAY, _ARGUMENT = struct.Struct("PPPP0q"), struct.Struct("PQqqqq16s"), struct.Struct("NP")
_AXES_SIZE = 8 * _MAX_DIMS


def get_include() -> str:
    """The folder of `clpy.h`, the header for native extensions."""
    return os.path.join(os.path.dirname(__file__), "include")


def borrow(version: int, memory: memoryview, modes: str, arrays: tuple[Any, ...]) -> _native.Loan:
    """Fills in the ClPyLoan in `memory`."""
    if version != API_VERSION:
        raise ImportError(
            f"the extension was built with version {version} of clpy.h, but this ClPy has "
            f"version {API_VERSION}; build it again"
        )
    if modes.strip("rw") or len(modes) > _MAX_ARRAYS:
        raise ValueError(f"modes must be up to {_MAX_ARRAYS} of the letters r and w, not {modes!r}")
    for a in arrays:
        if is_records(device_array(a).dtype):
            raise TypeError(f"an array of {a.dtype} cannot be lent; pass a view of its bytes")
    loan = _native.Loan([(a, mode == "w") for a, mode in zip(arrays, modes, strict=True)])
    _LOAN.pack_into(memory, 0, 0, *_native.opencl_handles())
    position = _LOAN.size
    for a, place in zip(arrays, loan.places, strict=True):
        facts = (a.size, a.itemsize, a.ndim, a._c_contiguous, a.dtype.name.encode())
        _ARRAY.pack_into(memory, position, *place, *facts)
        position += _ARRAY.size
        for axes in (a.shape, a.strides):
            struct.pack_into(f"{a.ndim}q", memory, position, *axes)
            position += _AXES_SIZE
    return loan


def launch(
    loan: _native.Loan,
    source: str,
    name: str,
    ndim: int,
    groups: int,
    group_size: int,
    count: int,
    arguments: int,
) -> None:
    """The sizes and the arguments are the addresses of C arrays."""
    if not 1 <= ndim <= 3:
        raise ValueError(f"a launch has one to three axes, not {ndim}")
    grid, block = (
        [*(ctypes.c_size_t * ndim).from_address(sizes), *[1] * (3 - ndim)]
        for sizes in (groups, group_size)
    )
    table = _ARGUMENT.iter_unpack(ctypes.string_at(arguments, count * _ARGUMENT.size))
    # As in OpenCL, an argument with no value is that many bytes of local memory.
    values = [ctypes.string_at(value, size) if value else size for size, value in table]
    loan.launch(source, name, grid, block, values)
