"""`python -m clpy info`."""

import json
import sys
from typing import Any

from .. import _native
from .._trace import format_bytes

BYTE_COUNTS = {"local_memory", "global_memory", "max_buffer_size"}


def show() -> int:
    """Prints every device, the chosen ones first, and returns the exit status."""
    try:
        numbers = range(_native.device_count())
        chosen = [json.loads(_native.Device(number).describe()) for number in numbers]
    except (_native.CUDARuntimeError, ValueError) as error:
        print(f"ClPy: {error}", file=sys.stderr)
        return 1

    print(f"ClPy {_native.version}\nKernel cache: {_native.cache_folder()}")
    for number, device in enumerate(chosen):
        _show_device(f"Device {number}", device)
    in_use = {(device["platform"], device["name"]) for device in chosen}
    for device in map(json.loads, _native.list_devices()):
        if (device["platform"], device["name"]) not in in_use:
            _show_device("Not in use (choose it with CLPY_DEVICE)", device)
    return 0


def _show_device(heading: str, device: dict[str, Any]) -> None:
    print(f"\n{heading}: {device['name']}")
    fields = {name: device[name] for name in ("platform", "kind", "driver")}
    for name, value in (fields | device["capabilities"]).items():
        if isinstance(value, bool):
            value = "yes" if value else "no"
        elif name in BYTE_COUNTS:
            value = format_bytes(value)
        print(f"  {name:25}{value}")
