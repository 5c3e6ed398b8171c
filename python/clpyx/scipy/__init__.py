"""The parts of SciPy's interface that ClPy has. Each is imported when it is first used."""

import importlib
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from clpy import ndarray

from . import _unbuilt

if TYPE_CHECKING:
    from . import fft, fftpack, linalg, ndimage, signal, sparse, special, stats

__all__ = ["get_array_module"]

_PARTS = """fft fftpack interpolate linalg ndimage signal sparse spatial special stats""".split()

_unbuilt.install()


def get_array_module(*args: Any) -> ModuleType:
    """This module if any of the arguments is on a device, and otherwise `scipy`."""
    if any(isinstance(argument, ndarray) for argument in args):
        return sys.modules[__name__]
    return importlib.import_module("scipy")


def __getattr__(name: str) -> ModuleType:
    if name not in _PARTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
    return [*__all__, *_PARTS]
