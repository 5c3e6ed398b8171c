"""A summary of the installation, for bug reports."""

import platform
from dataclasses import dataclass
from pathlib import Path

import numpy

import clpy

__all__ = ["get_runtime_info"]


@dataclass
class RuntimeInfo:
    """Versions and devices. `str` lays them out as a table."""

    os: str
    python_version: str
    clpy_version: str
    cupy_version: str
    numpy_version: str
    package_root: str
    devices: list[str]

    def __str__(self) -> str:
        rows = {
            "OS": self.os,
            "Python Version": self.python_version,
            "ClPy Version": self.clpy_version,
            "CuPy Version": self.cupy_version,
            "CuPy Platform": "OpenCL",
            "NumPy Version": self.numpy_version,
            "Package Root": self.package_root,
        } | {f"Device {number}": device for number, device in enumerate(self.devices)}
        return "".join(f"{name:15}: {value}\n" for name, value in rows.items())


def get_runtime_info(*, full: bool = True) -> RuntimeInfo:
    """Describes this installation. Without `full`, it loads no driver and lists no devices."""
    try:
        count = clpy._native.device_count() if full else 0
        devices = [clpy.cuda.Device(number).name for number in range(count)]
    except (clpy._native.CUDARuntimeError, ValueError) as error:
        devices = [repr(error)]
    versions = platform.python_version(), clpy.clpy_version, clpy.__version__, numpy.__version__
    return RuntimeInfo(platform.platform(), *versions, str(Path(clpy.__file__).parent), devices)
