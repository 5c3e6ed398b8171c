"""`python -m clpy tune`."""

import sys

from .. import _native
from ..cuda.device import Device


def tune(forget: bool = False) -> int:
    """Tunes matrix products on each chosen device, and returns the exit status."""
    try:
        for number in range(_native.device_count()):
            with Device(number) as device:
                print(f"Device {number}: {device.name}", flush=True)
                if forget:
                    _native.forget_tuning()
                else:
                    _show(_native.tune_products())
    except (RuntimeError, ValueError, MemoryError) as error:
        print(f"ClPy: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    print("The defaults are back." if forget else f"Kept in {_native.cache_folder()}")
    return 0


def _show(winners: list[tuple[str, int, str, float, float]]) -> None:
    print(f"  {'dtype':8}{'size':>6}{'GFLOP/s':>10}{'untuned':>10}  method")
    for dtype, size, method, *times in winners:
        speeds = "".join(f"{2e-9 * size**3 / seconds:10.0f}" for seconds in times)
        print(f"  {dtype:8}{size:6}{speeds}  {method}")
