"""The queries of CUDA's driver interface that programs make."""

from ._properties import CUDA_VERSION, open_device
from .device import get_device_id
from .stream import BaseStream


class CUDADriverError(RuntimeError):
    """A module lacks what was asked of it."""


def get_build_version() -> int:
    """The CUDA release whose language kernels are written in."""
    return CUDA_VERSION


def ctxGetDevice() -> int:
    """The number of this thread's current device."""
    return get_device_id()


def ctxGetCurrent() -> int:
    """A number that is not zero, and that tells the devices' contexts apart."""
    open_device(get_device_id())
    return get_device_id() + 1


def streamGetCtx(stream: int) -> int:
    """What `ctxGetCurrent` gives on the stream's device."""
    return BaseStream(stream)._queue.device_id + 1
