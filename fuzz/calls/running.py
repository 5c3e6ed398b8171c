"""Judges a call: it must give a result or a clear error, under a cap on memory."""

import re
import sys
from collections.abc import Sequence

import clpy

from ..arrays.running import quietly
from ..campaign import Fault, Outcomes
from .arguments import USUAL
from .routines import names
from .variations import arrays_in, compare

_REFUSALS = (
    *(ArithmeticError, AttributeError, LookupError, MemoryError),
    *(RuntimeError, TypeError, ValueError),
)
_UNCLEAR = re.compile(r"internal error|CL_[A-Z]|recursion depth|^\s*$")
_HOST_BYTES, _DEVICE_BYTES = 6 << 30, 1 << 28
# The results of these are not all set, are meant to depend on the layout, or overflow.
_VARIES = re.compile(r"empty|syrk|fromroots|view\(")
# docs/float64.md says why these need it.
_NEEDS_FLOAT64 = re.compile(
    r"random.*(binomial|geometric|logseries|multinomial|poisson|zipf|noncentral)"
    r"|nan(quantile|percentile)|fht\(|ndimage.(fourier|histogram|shift|zoom)"
    r"|(ndimage|signal.*(convolve|correlate)|close|space|random\..*dtype=).*'[?Bi]'"
)


def attempt(call: str) -> None:
    """Raises unless the call works or is clearly refused. A usual one must also be consistent."""
    with quietly():
        try:
            with clpy.profile() as profile:
                result = eval(call, names())
        except _REFUSALS as error:
            if _UNCLEAR.search(str(error)) and not isinstance(error, MemoryError):
                raise
            return
        if not call.endswith(USUAL):
            return
        # A sequence also holds the jobs of earlier calls.
        own = [launch for launch in profile.kernels if not launch.name.startswith("sequence")]
        wide = [launch.name for launch in own if launch.software_float64]
        gives_float64 = any(each.dtype.char in "dD" for each in arrays_in(result))
        assert gives_float64 or _NEEDS_FLOAT64.search(call) or not wide, f"float64 is in {wide}"
        if not _VARIES.search(call):
            compare(call)


def _fault(call: str) -> Fault | None:
    try:
        attempt(call)
    except BaseException as error:  # A Rust panic is no `Exception`.
        return Fault(type(error).__name__, str(error)[:600])
    return None


def check(calls: Sequence[str]) -> Outcomes:
    """The fault of each call."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_HOST_BYTES, _HOST_BYTES))
    clpy.get_default_memory_pool().set_limit(_DEVICE_BYTES)
    return list(map(_fault, calls))


def reproducer(call: str) -> str:
    """A script that fails while the fault is there."""
    return f"from fuzz.calls.running import attempt\n\nattempt({call!r})\n"
