"""`clpy.opencl` on the current device."""

import ctypes
import pickle
import threading

import numpy as np
import pytest

import clpy as cp
from clpy import opencl as cl

pytestmark = pytest.mark.portable


def built(source):
    program = cl.clCreateProgramWithSource(cl.get_context(), 1, ctypes.c_char_p(source), None)
    cl.clBuildProgram(program, 0, None, b"", None, None)
    return program


def test_it_is_the_device_that_arrays_use():
    name = ctypes.create_string_buffer(256)
    cl.clGetDeviceInfo(cl.get_device(), cl.CL_DEVICE_NAME, len(name), name, None)
    assert name.value.decode().strip() == cp.cuda.Device().name


def test_a_kernel_from_source_to_callback():
    program = built(b"kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }")
    kernel, queue = cl.clCreateKernel(program, b"twice"), cl.get_command_queue()
    x, event, done = np.arange(8, dtype="i"), cl.cl_event(), threading.Event()
    flags = cl.CL_MEM_READ_WRITE | cl.CL_MEM_COPY_HOST_PTR
    buffer = cl.clCreateBuffer(cl.get_context(), flags, x.nbytes, x.ctypes.data)
    cl.clSetKernelArg(kernel, 0, ctypes.sizeof(buffer), ctypes.byref(buffer))
    cl.clEnqueueNDRangeKernel(queue, kernel, 1, None, ctypes.c_size_t(8), None, 0, None, event)
    cl.clSetEventCallback(event, cl.CL_COMPLETE, lambda *_: done.set(), None)
    cl.clEnqueueReadBuffer(queue, buffer, cl.CL_TRUE, 0, x.nbytes, x.ctypes.data, 0, None, None)
    assert list(x) == list(range(0, 16, 2))
    assert done.wait(60)
    cl.clReleaseEvent(event)
    cl.clReleaseMemObject(buffer)
    cl.clReleaseKernel(kernel)
    cl.clReleaseProgram(program)


def test_each_status_has_its_own_exception():
    assert {error.code for error in cl.StatusError.__subclasses__()} == set(cl.Status) - {0}
    with pytest.raises(cl.InvalidBufferSizeError, match="clCreateBuffer") as caught:
        cl.clCreateBuffer(cl.get_context(), cl.CL_MEM_READ_WRITE, 0, None)
    assert pickle.loads(pickle.dumps(caught.value)).status is cl.CL_INVALID_BUFFER_SIZE
    with pytest.raises(cl.InvalidMemObjectError):
        cl.clRetainMemObject(None)


def test_handles_and_sets_do_not_mix():
    with pytest.raises(TypeError, match="needs a cl_command_queue"):
        cl.clFinish(cl.get_context())
    with pytest.raises(TypeError, match="needs a cl_device_info"):
        cl.clGetDeviceInfo(cl.get_device(), cl.CL_PLATFORM_NAME, 0, None, None)
