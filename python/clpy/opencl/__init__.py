"""The OpenCL C API, generated from `cl.h`, and the handles that ClPy itself works with,
also as PyOpenCL's objects.

A failed call raises the exception for its status, such as `InvalidValueError`.
"""

import ctypes as _ctypes
import sys as _sys

from .. import _native
from .._exchange.pyopencl import *
from .generated import *
from .generated import cl_command_queue, cl_context, cl_device_id, load

_LOADERS = {"win32": "OpenCL.dll", "darwin": "/System/Library/Frameworks/OpenCL.framework/OpenCL"}


def _open_loader() -> _ctypes.CDLL:
    # The core may find a loader that the system does not. Its name then means that one.
    _native.device_count()
    return _ctypes.CDLL(_LOADERS.get(_sys.platform, "libOpenCL.so.1"))


def get_device() -> cl_device_id:
    """The current device. Its platform need not be among those of `clGetPlatformIDs`."""
    return cl_device_id(_native.opencl_handles()[0])


def get_context() -> cl_context:
    """The current device's context, which ClPy owns."""
    return cl_context(_native.opencl_handles()[1])


def get_command_queue() -> cl_command_queue:
    """The current stream's queue, which lives as long as the stream."""
    return cl_command_queue(_native.opencl_handles()[2])


load(_open_loader)
