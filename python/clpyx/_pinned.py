"""NumPy arrays in the host memory of `clpy.cuda.alloc_pinned_memory`."""

from typing import Any

import numpy

from clpy import cuda, ndarray
from clpy._typing import DType, Shape

__all__ = ["empty_like_pinned", "empty_pinned", "zeros_like_pinned", "zeros_pinned"]


def _laid_out_as(model: numpy.ndarray) -> numpy.ndarray:
    """NumPy checks the arguments and picks the strides. The model's memory is never touched."""
    if model.dtype.hasobject:
        raise TypeError(f"pinned memory cannot hold Python objects, which {model.dtype} has")
    memory: Any = cuda.alloc_pinned_memory(model.nbytes)
    return numpy.ndarray(model.shape, model.dtype, memory, strides=model.strides)


def _zeroed(a: numpy.ndarray) -> numpy.ndarray:
    a.fill(0)
    return a


def empty_pinned(shape: Shape, dtype: DType = float, order: Any = "C") -> numpy.ndarray:
    """A host array whose elements are not set."""
    return _laid_out_as(numpy.empty(shape, dtype, order))


def zeros_pinned(shape: Shape, dtype: DType = float, order: Any = "C") -> numpy.ndarray:
    """A host array of zeros."""
    return _zeroed(empty_pinned(shape, dtype, order))


def empty_like_pinned(
    a: Any, dtype: DType = None, order: Any = "K", subok: None = None, shape: Shape | None = None
) -> numpy.ndarray:
    """A host array like `a`, which may be on a device. Its elements are not set."""
    if subok is not None:
        raise TypeError("subok is not supported")
    if isinstance(a, ndarray):
        # A tiny host array with the same order of axes stands in for it.
        axes = a._memory_order("A" if order in ("A", "a") else "K")
        tiny = numpy.empty([min(a.shape[axis], 2) for axis in axes], a.dtype)
        a, shape = tiny.transpose(numpy.argsort(axes)), a.shape if shape is None else shape
    return _laid_out_as(numpy.empty_like(a, dtype, order, shape=shape))


def zeros_like_pinned(
    a: Any, dtype: DType = None, order: Any = "K", subok: None = None, shape: Shape | None = None
) -> numpy.ndarray:
    """A host array of zeros like `a`, which may be on a device."""
    return _zeroed(empty_like_pinned(a, dtype, order, subok, shape))
