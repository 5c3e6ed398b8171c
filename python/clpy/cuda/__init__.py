"""Devices, streams and memory, under the names that CuPy gives CUDA's."""

import importlib as _importlib
import typing as _typing

from . import (
    _unavailable,
    compiler,
    device,
    driver,
    memory,
    memory_hook,
    memory_hooks,
    nvtx,
    pinned_memory,
    profiler,
    runtime,
    stream,
    texture,
)
from ._installation import *
from ._unavailable import CFunctionAllocator as CFunctionAllocator
from ._unavailable import Graph as Graph
from .device import *
from .memory import *
from .memory_hook import *
from .pinned_memory import *
from .profiler import profile as profile
from .stream import *
from .texture import TextureObject as TextureObject

nvtx_enabled = nvtx.available

_unavailable.add_libraries(__name__)


if _typing.TYPE_CHECKING:
    from . import cufft as cufft


def __getattr__(name: str) -> _typing.Any:
    """Imports `cufft` on first use."""
    if name == "cufft":
        return _importlib.import_module(".cufft", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
