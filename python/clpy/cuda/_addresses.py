"""Ranges of bytes that are named by an integer address, on a device or on the host."""

import ctypes
import operator
from types import SimpleNamespace
from typing import Any

import numpy

from .. import _native
from .._native import CUDARuntimeError, ndarray
from .device import Device
from .stream import BaseStream, running_on

Address = int | ctypes.c_void_p | Any
Bytes = ndarray | numpy.ndarray


def to_int(address: Address) -> int:
    return (address.value or 0) if isinstance(address, ctypes.c_void_p) else int(address)


def checked_size(size: int) -> int:
    """A number of bytes as an integer, if it is a valid one."""
    if operator.index(size) < 0:
        raise ValueError(f"a size in bytes cannot be negative, but it is {size}")
    return operator.index(size)


def first(available: ndarray, size: int) -> ndarray:
    """The first `size` of some bytes."""
    if checked_size(size) > available.size:
        raise CUDARuntimeError(
            f"{size} bytes were asked for, but the allocation ends after {available.size}"
        )
    return available[:size]


def device_bytes(address: Address) -> ndarray:
    """The bytes from an address to the end of their allocation."""
    found = _native.array_at(to_int(address))
    if found is None:
        raise CUDARuntimeError(
            f"{to_int(address):#x} is not an address in any live ClPy allocation; "
            "memory of the host or of CUDA cannot be used as device memory"
        )
    return found


def view_host(address: int, size: int) -> numpy.ndarray:
    """The caller vouches for the memory, as in C."""
    if checked_size(size) == 0:
        return numpy.empty(0, numpy.uint8)
    if address == 0:
        raise CUDARuntimeError("the host pointer is null")
    interface = {"data": (address, False), "shape": (size,), "typestr": "|u1", "version": 3}
    return numpy.asarray(SimpleNamespace(__array_interface__=interface))


def host_bytes(address: Address, size: int) -> numpy.ndarray:
    if _native.array_at(to_int(address)) is not None:
        raise CUDARuntimeError(f"{to_int(address):#x} is on a device, but the host was expected")
    return view_host(to_int(address), size)


def copy(target: Bytes, source: Bytes | int, stream: BaseStream | None = None) -> None:
    """Copies an array, or repeats a value. The host's memory is free again when it returns."""
    with running_on(stream):
        if isinstance(target, numpy.ndarray):
            if isinstance(source, ndarray):
                source.get(out=target)
            else:
                target[...] = source
        elif isinstance(source, numpy.ndarray):
            target.set(source)
        else:
            with Device(target._device_id):
                target[...] = source
