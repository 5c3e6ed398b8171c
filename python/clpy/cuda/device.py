"""Devices."""

import threading
from collections.abc import Mapping
from functools import total_ordering
from types import MappingProxyType
from typing import Any, NoReturn, Self, SupportsIndex

from .. import _native
from ._properties import COMPUTE_CAPABILITY, attributes_of, describe, open_device
from ._unavailable import refuse

__all__ = ["Device", "get_cublas_handle", "get_device_id"]


class _Entered(threading.local):
    def __init__(self) -> None:
        self.previous: list[int] = []


_entered = _Entered()


def get_device_id() -> int:
    """The number of the device on which this thread makes new arrays."""
    return _native.current_device()


@total_ordering
class Device:
    """One of the chosen OpenCL devices; by default, the current one.

    As a context manager, it is the current device for a block.
    """

    def __init__(self, device: "SupportsIndex | None" = None) -> None:
        self.id = get_device_id() if device is None else int(device)

    @classmethod
    def from_pci_bus_id(cls, pci_bus_id: str) -> Self:
        """The device whose `pci_bus_id` this is."""
        for device in map(cls, range(_native.device_count())):
            if describe(device.id)["pci_address"] and device.pci_bus_id == pci_bus_id.lower():
                return device
        raise _native.CUDARuntimeError(f"no device has the PCI address {pci_bus_id!r}")

    @property
    def _opened(self) -> _native.Device:
        return open_device(self.id)

    @property
    def name(self) -> str:
        """The name that the driver gives."""
        return describe(self.id)["name"]

    @property
    def capabilities(self) -> Mapping[str, Any]:
        """What `python -m clpy info` lists for this device."""
        return MappingProxyType(describe(self.id)["capabilities"])

    @property
    def attributes(self) -> dict[str, int]:
        """The device's limits, under CUDA's names."""
        return dict(attributes_of(self.id))

    @property
    def compute_capability(self) -> str:
        """The CUDA architecture that kernels are translated for, whatever the device is."""
        describe(self.id)
        return "{}{}".format(*COMPUTE_CAPABILITY)

    @property
    def pci_bus_id(self) -> str:
        """The PCI address, if the driver gives one."""
        address = describe(self.id)["pci_address"]
        if address is None:
            raise _native.CUDARuntimeError(f"the driver gives no PCI address for '{self.name}'")
        return "{:04x}:{:02x}:{:02x}.{:x}".format(*address)

    @property
    def mem_info(self) -> tuple[int, int]:
        """The free and total bytes. OpenCL cannot tell what other processes hold."""
        total = self.capabilities["global_memory"]
        return total - self._opened.held_bytes(), total

    @property
    def cublas_handle(self) -> NoReturn:
        """Always raises, since NVIDIA's libraries need CUDA."""
        get_cublas_handle()

    cusolver_handle = cusolver_sp_handle = cusparse_handle = cublas_handle

    def use(self) -> Self:
        """Makes this the thread's current device."""
        self._opened.make_current()
        return self

    def synchronize(self) -> None:
        """Computes every array on this device that is still reachable, and waits."""
        self._opened.synchronize()

    def __enter__(self) -> Self:
        previous = get_device_id()
        self.use()
        _entered.previous.append(previous)
        return self

    def __exit__(self, *exception: object) -> None:
        Device(_entered.previous.pop()).use()

    def __index__(self) -> int:
        return self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __eq__(self, other: object) -> bool:
        return self.id == other.id if isinstance(other, Device) else NotImplemented

    def __lt__(self, other: "Device") -> bool:
        return self.id < other.id if isinstance(other, Device) else NotImplemented

    def __repr__(self) -> str:
        return f"<OpenCL Device {self.id}>"


def get_compute_capability() -> str:
    """The `compute_capability` of the current device."""
    return Device().compute_capability


def from_pointer(ptr: int) -> Device:
    """The device whose memory holds an address."""
    found = _native.array_at(ptr)
    if found is None:
        raise _native.CUDARuntimeError(f"{ptr:#x} is not an address in any device array")
    return Device(found._device_id)


def get_cublas_handle() -> NoReturn:
    """Always raises, since NVIDIA's libraries need CUDA."""
    refuse("A handle of cuBLAS, cuSOLVER or cuSPARSE")


get_cusolver_handle = get_cusolver_sp_handle = get_cusparse_handle = get_cublas_handle
