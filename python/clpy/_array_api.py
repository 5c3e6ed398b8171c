"""What the Python array API standard asks for beyond CuPy's interface."""

import sys
from types import ModuleType
from typing import Any

import numpy

from . import _native
from ._arguments import on_device
from ._array.extend import extend
from ._creation import array
from ._native import ndarray
from .cuda.device import Device

__all__ = ["__array_api_version__", "__array_namespace_info__"]

__array_api_version__ = "2025.12"

_VERSIONS = [f"{year}.12" for year in range(2021, 2026)]
_DTYPES = """bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64
complex128""".split()


class __array_namespace_info__:
    """The devices, dtypes and optional features of this namespace."""

    def capabilities(self) -> dict[str, Any]:
        """Which of the standard's optional features there are."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> Device:
        """The current device."""
        return Device()

    def devices(self) -> tuple[Device, ...]:
        """All the devices."""
        return tuple(map(Device, range(_native.device_count())))

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, numpy.dtype[Any]]:
        """The dtype that Python's numbers of each kind become, and that of indices."""
        names = {"real floating": "float64", "complex floating": "complex128"}
        names |= {"integral": "int64", "indexing": "int64"}
        return {kind: numpy.dtype(name) for kind, name in names.items()}

    def dtypes(self, *, device: Device | None = None, kind: Any = None) -> dict[str, Any]:
        """The standard's dtypes by name, or those of one kind or a tuple of kinds."""
        every = (numpy.dtype(name) for name in _DTYPES)
        return {each.name: each for each in every if kind is None or numpy.isdtype(each, kind)}


@extend(ndarray)
class _Methods(ndarray):
    def __array_namespace__(self, *, api_version: str | None = None) -> ModuleType:
        if api_version not in (None, *_VERSIONS):
            raise ValueError(f"api_version must be one of {', '.join(_VERSIONS)}")
        return sys.modules["clpy"]

    def to_device(self, device: Device, /, *, stream: Any = None) -> ndarray:
        """This array if it is on `device`, and otherwise a copy there."""
        if stream is None:
            return on_device(device, array, self, None, None, "K", True)
        with stream:
            return self.to_device(device)
