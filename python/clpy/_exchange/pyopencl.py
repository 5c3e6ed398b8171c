"""PyOpenCL's contexts, queues and arrays."""

from typing import Any

from .. import _native
from .._arguments import device_array, on_device
from .._native import ndarray
from ..cuda.device import Device
from ..cuda.stream import BaseStream, running_on

__all__ = ["from_pyopencl", "pyopencl_context", "pyopencl_queue", "to_pyopencl", "use_context"]


def pyopencl_context() -> Any:
    """The current device's context, as a `pyopencl.Context`."""
    import pyopencl

    return pyopencl.Context.from_int_ptr(_native.opencl_handles()[1])


def pyopencl_queue(stream: BaseStream | None = None) -> Any:
    """The queue of a stream, by default the current one, as a `pyopencl.CommandQueue`."""
    import pyopencl

    with running_on(stream):
        device = None if stream is None else stream._queue.device_id
        return pyopencl.CommandQueue.from_int_ptr(on_device(device, _native.opencl_handles)[2])


def use_context(context: Any) -> Device:
    """Makes ClPy work in a `pyopencl.Context` of one device, and returns that device.

    It must come before ClPy's first use of the device.
    """
    if len(context.devices) != 1:
        raise ValueError(f"ClPy needs a context of one device, not of {len(context.devices)}")
    return Device(_native.adopt_context(context.int_ptr))


def to_pyopencl(a: ndarray, queue: Any = None) -> Any:
    """A `pyopencl.array.Array` in the memory of `a`, on `queue` or else the current stream's."""
    import pyopencl.array

    with device_array(a).device:
        queue = pyopencl_queue() if queue is None else queue
        if queue.context != pyopencl_context():
            raise ValueError("the queue is not in the array's context; see pyopencl_context")
    lease = _native.Lease(a, queue.int_ptr)
    buffer: Any = pyopencl.Buffer.from_int_ptr(lease.buffer)
    # Every view of the result holds this one buffer object.
    buffer._clpy_owners = (lease, a)
    strides = a.strides if a.size else None
    return pyopencl.array.Array(
        queue, a.shape, a.dtype, data=buffer, offset=lease.offset, strides=strides
    )


def from_pyopencl(a: Any) -> ndarray:
    """An array in the memory of a `pyopencl.array.Array`, whose context ClPy takes if it can."""
    import pyopencl.array

    if not isinstance(a, pyopencl.array.Array):
        raise TypeError(f"expected a pyopencl.array.Array, not {type(a)}")
    with use_context(a.context):
        if a.size == 0:
            return ndarray(a.shape, a.dtype)
        if not isinstance(a.base_data, pyopencl.MemoryObjectHolder):
            raise TypeError("only an array in a buffer can be shared, not one in SVM")
        if not a.dtype.isnative or any(stride % a.dtype.itemsize for stride in a.strides):
            raise ValueError(f"ClPy cannot share {a.dtype!r} with the strides {a.strides}")
        # Its events may be of queues other than its own.
        a.finish()
        strides = [stride // a.dtype.itemsize for stride in a.strides]
        queue = None if a.queue is None else a.queue.int_ptr
        return _native.adopt_memory(
            a.base_data.int_ptr, a.offset, a.dtype, a.shape, strides, queue, a.base_data
        )
