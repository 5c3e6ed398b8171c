"""What the OpenCL driver itself takes for a launch, called with no ClPy in between."""

import ctypes
import timeit
from ctypes import byref, c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

from clpy.opencl import _open_loader

SOURCE = b"kernel void k(global float *x, global float *y, int n) { if (n < 0) *x = *y; }"
ALL_DEVICES, DEVICE_NAME, READ_WRITE = c_uint64(0xFFFFFFFF), 0x102B, c_uint64(1)


def _handles(list_them: Any, *arguments: Any) -> list[c_void_p]:
    found, count = (c_void_p * 16)(), c_uint()
    list_them(*arguments, len(found), found, byref(count))
    return [c_void_p(handle) for handle in found[: count.value]]


def _device_called(library: Any, name: str) -> c_void_p | None:
    for platform in _handles(library.clGetPlatformIDs):
        for device in _handles(library.clGetDeviceIDs, platform, ALL_DEVICES):
            text = ctypes.create_string_buffer(256)
            library.clGetDeviceInfo(device, DEVICE_NAME, c_size_t(len(text)), text, None)
            if text.value.decode().strip() == name:
                return device
    return None


def launch_seconds(name: str, count: int) -> float | None:
    """For setting three arguments and enqueueing; `None` if the loader lists no such device."""
    library = _open_loader()
    if (device := _device_called(library, name)) is None:
        return None

    def create(kind: str, *arguments: Any) -> c_void_p:
        function = getattr(library, f"clCreate{kind}")
        function.restype = c_void_p
        return c_void_p(function(*arguments, None))

    context = create("Context", None, 1, byref(device), None, None)
    queue = create("CommandQueue", context, device, c_uint64(0))
    program = create("ProgramWithSource", context, 1, byref(c_char_p(SOURCE)), None)
    library.clBuildProgram(program, 0, None, None, None, None)
    x, y = (create("Buffer", context, READ_WRITE, c_size_t(400), None) for _ in range(2))
    values: list[Any] = [x, y, c_uint(3)]
    arguments = [(k, c_size_t(ctypes.sizeof(v)), byref(v)) for k, v in enumerate(values)]
    one = byref(c_size_t(1))

    def seconds(queue: c_void_p, kernel: c_void_p) -> float:
        def launch() -> int:
            for argument in arguments:
                library.clSetKernelArg(kernel, *argument)
            return library.clEnqueueNDRangeKernel(queue, kernel, 1, None, one, one, 0, None, None)

        if queue and (status := launch()):
            raise RuntimeError(f"the driver refused the launch with status {status}")
        times = timeit.repeat(launch, lambda: library.clFinish(queue), repeat=50, number=count)
        library.clFinish(queue)
        return min(times) / count

    # The loader refuses null handles at once, which leaves the cost of ctypes alone.
    return seconds(queue, create("Kernel", program, b"k")) - seconds(c_void_p(), c_void_p())
