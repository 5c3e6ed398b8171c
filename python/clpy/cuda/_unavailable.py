"""What exists only on CUDA."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import NoReturn

LIBRARIES = """cub cublas cudnn curand cusolver cusparse cutensor graph jitify nccl nvrtc
thrust""".split()


def refuse(what: str, error: type[Exception] = NotImplementedError) -> NoReturn:
    """Raises the error for a feature that OpenCL lacks."""
    raise error(f"{what} needs CUDA, and ClPy runs on OpenCL")


class Unavailable(ModuleType):
    """A module that can be imported, as programs do before they test `available`, but not used."""

    available = False

    def __getattr__(self, name: str) -> NoReturn:
        refuse(f"{self.__name__}.{name}", AttributeError)


def add_libraries(package: str) -> None:
    for name in LIBRARIES:
        module = sys.modules[f"{package}.{name}"] = Unavailable(f"{package}.{name}")
        module.__spec__ = ModuleSpec(module.__name__, None)
        setattr(sys.modules[package], name, module)


class _Refused:
    def __init__(self, *arguments: object, **keywords: object) -> None:
        refuse(type(self).__name__)


class Graph(_Refused):
    """A captured CUDA graph."""


class CFunctionAllocator(_Refused):
    """An allocator in C, which would return CUDA's pointers."""
