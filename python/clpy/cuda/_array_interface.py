"""`__cuda_array_interface__`, which packages look for to recognise a CuPy array."""

import sys
from typing import Any

from .._native import ndarray
from ._unavailable import refuse


class Interface(dict[str, Any]):
    """All but the entry "data", since a CUDA library would crash on our addresses."""

    def __missing__(self, key: str) -> Any:
        if key != "data":
            raise KeyError(key)
        refuse("Sharing memory through __cuda_array_interface__", BufferError)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key == "data" else super().get(key, default)


def interface_of(a: ndarray) -> Interface:
    if sys.modules.get("cupy") is not sys.modules["clpy"]:
        raise AttributeError("__cuda_array_interface__ exists only once `cupy` resolves to ClPy")
    strides = None if a._c_contiguous else a.strides
    return Interface(
        shape=a.shape, strides=strides, typestr=a.dtype.str, descr=a.dtype.descr, version=3
    )
