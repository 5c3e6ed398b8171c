"""What programs ask before they choose a backend."""

import platform

import numpy

from .. import _native
from .._commands import info
from ._properties import CUDA_VERSION

__all__ = [
    "get_cuda_path",
    "get_hipcc_path",
    "get_local_runtime_version",
    "get_nvcc_path",
    "get_rocm_path",
    "is_available",
]


def is_available() -> bool:
    """Whether there is a device to run on."""
    try:
        return _native.device_count() > 0
    except _native.CUDARuntimeError:
        return False


def get_local_runtime_version() -> int:
    """The CUDA release whose language kernels are written in."""
    return CUDA_VERSION


def get_cuda_path() -> None:
    """ClPy uses no toolkit, so there is no such path."""


get_nvcc_path = get_rocm_path = get_hipcc_path = get_cuda_path


def show_config() -> None:
    """Prints the versions in use, and every OpenCL device."""
    print(f"{platform.platform()}\nPython {platform.python_version()}\nNumPy {numpy.__version__}")
    info.show()
