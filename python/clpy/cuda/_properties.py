"""A device's description, under the names of CUDA's attributes and properties."""

import json
from functools import cache
from typing import Any

from .. import _native

COMPUTE_CAPABILITY = (7, 0)
"""Nominal, and the same on every device: kernels see `__CUDA_ARCH__` as 700."""

CUDA_VERSION = 12090
"""Nominal too: kernels see it as `CUDA_VERSION`."""

# CUDA's number, its name as an attribute and as a property, and a value or the fact that gives it.
# Where OpenCL has no counterpart, the value is that of the nominal architecture, or zero.
ATTRIBUTES: list[tuple[int, str, str | None, int | str]] = [
    (1, "MaxThreadsPerBlock", "maxThreadsPerBlock", "block"),
    (2, "MaxBlockDimX", None, "block"),
    (3, "MaxBlockDimY", None, "block"),
    (4, "MaxBlockDimZ", None, "block_depth"),
    (5, "MaxGridDimX", None, 2**31 - 1),
    (6, "MaxGridDimY", None, 65535),
    (7, "MaxGridDimZ", None, 65535),
    (8, "MaxSharedMemoryPerBlock", "sharedMemPerBlock", "local_memory"),
    (9, "TotalConstantMemory", "totalConstMem", "constant_bytes"),
    (10, "WarpSize", "warpSize", 32),
    (11, "MaxPitch", "memPitch", 2**31 - 1),
    (12, "MaxRegistersPerBlock", "regsPerBlock", 65536),
    (13, "ClockRate", "clockRate", "clock_khz"),
    (14, "TextureAlignment", "textureAlignment", 512),
    (16, "MultiProcessorCount", "multiProcessorCount", "compute_units"),
    (17, "KernelExecTimeout", "kernelExecTimeoutEnabled", 0),
    (18, "Integrated", "integrated", "unified_memory"),
    (19, "CanMapHostMemory", "canMapHostMemory", 0),
    (20, "ComputeMode", "computeMode", 0),
    (31, "ConcurrentKernels", "concurrentKernels", 1),
    (32, "EccEnabled", "ECCEnabled", "error_correction"),
    (33, "PciBusId", "pciBusID", "pci_bus"),
    (34, "PciDeviceId", "pciDeviceID", "pci_device"),
    (35, "TccDriver", "tccDriver", 0),
    (36, "MemoryClockRate", "memoryClockRate", 0),
    (37, "GlobalMemoryBusWidth", "memoryBusWidth", 0),
    (38, "L2CacheSize", "l2CacheSize", "cache_bytes"),
    (39, "MaxThreadsPerMultiProcessor", "maxThreadsPerMultiProcessor", 2048),
    (40, "AsyncEngineCount", "asyncEngineCount", 0),
    (41, "UnifiedAddressing", "unifiedAddressing", 0),
    (50, "PciDomainId", "pciDomainID", "pci_domain"),
    (51, "TexturePitchAlignment", "texturePitchAlignment", 32),
    (75, "ComputeCapabilityMajor", "major", COMPUTE_CAPABILITY[0]),
    (76, "ComputeCapabilityMinor", "minor", COMPUTE_CAPABILITY[1]),
    (78, "StreamPrioritiesSupported", "streamPrioritiesSupported", 0),
    (81, "MaxSharedMemoryPerMultiprocessor", "sharedMemPerMultiprocessor", "local_memory"),
    (82, "MaxRegistersPerMultiprocessor", "regsPerMultiprocessor", 65536),
    (83, "ManagedMemory", "managedMemory", 0),
    (84, "IsMultiGpuBoard", "isMultiGpuBoard", 0),
    (89, "ConcurrentManagedAccess", "concurrentManagedAccess", 0),
    (95, "CooperativeLaunch", "cooperativeLaunch", 0),
    (97, "MaxSharedMemoryPerBlockOptin", "sharedMemPerBlockOptin", "local_memory"),
    (106, "MaxBlocksPerMultiprocessor", "maxBlocksPerMultiProcessor", 32),
    (115, "MemoryPoolsSupported", "memoryPoolsSupported", 1),
]


def open_device(number: int) -> _native.Device:
    """The engine's device of this number."""
    if number < 0:
        raise _native.CUDARuntimeError(f"there is no device {number}")
    return _native.Device(number)


@cache
def describe(number: int) -> dict[str, Any]:
    """What the OpenCL driver says of a device."""
    return json.loads(open_device(number).describe())


@cache
def attributes_of(number: int) -> dict[str, int]:
    """A device's limits, under the names of CUDA's attributes."""
    info = describe(number)
    block = min(info["capabilities"]["max_group_size"], 1024)
    facts = info | info["capabilities"]
    facts |= {"block": block, "block_depth": min(block, 64), "clock_khz": 1000 * info["clock_mhz"]}
    facts["pci_domain"], facts["pci_bus"], facts["pci_device"], _ = info["pci_address"] or [0] * 4
    return {
        name: int(facts[value]) if isinstance(value, str) else value
        for _, name, _, value in ATTRIBUTES
    }


def properties_of(number: int) -> dict[str, Any]:
    info, attributes = describe(number), attributes_of(number)
    return {
        "name": info["name"].encode(),
        "totalGlobalMem": info["capabilities"]["global_memory"],
        "maxThreadsDim": tuple(attributes[f"MaxBlockDim{axis}"] for axis in "XYZ"),
        "maxGridSize": tuple(attributes[f"MaxGridDim{axis}"] for axis in "XYZ"),
    } | {field: attributes[name] for _, name, field, _ in ATTRIBUTES if field}
