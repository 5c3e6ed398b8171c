"""What programs ask about devices, and the use of several."""

import importlib

import pytest
from support import CAPABILITIES, run_code, run_python

import clpy as cp
from clpy.cuda import runtime


def test_attributes_and_properties_describe_the_device():
    device, properties = cp.cuda.Device(), runtime.getDeviceProperties(0)
    assert properties["name"].decode() == device.name
    assert properties["totalGlobalMem"] == device.mem_info[1] == CAPABILITIES["global_memory"]
    units = runtime.deviceGetAttribute(runtime.cudaDevAttrMultiProcessorCount, 0)
    assert units == properties["multiProcessorCount"] == CAPABILITIES["compute_units"]
    assert device.attributes["MaxThreadsPerBlock"] == min(CAPABILITIES["max_group_size"], 1024)
    for missing in (-1, runtime.getDeviceCount()):
        with pytest.raises(runtime.CUDARuntimeError, match="no device"):
            runtime.getDeviceProperties(missing)


def test_nominal_versions_are_those_that_kernels_see():
    source = """extern "C" __global__ void versions(int* out) {
        out[0] = __CUDA_ARCH__; out[1] = CUDA_VERSION; out[2] = warpSize;
    }"""
    out, device = cp.empty(3, "i"), cp.cuda.Device()
    cp.RawKernel(source, "versions")((1,), (1,), (out,))
    architecture = 10 * int(device.compute_capability)
    assert out.tolist() == [
        architecture,
        runtime.runtimeGetVersion(),
        device.attributes["WarpSize"],
    ]


def test_availability(capsys):
    assert cp.is_available() and cp.cuda.is_available()
    assert run_code("print(cp.is_available())", CLPY_DEVICE="no such device") == "False"
    cp.show_config()
    assert cp.cuda.Device().name in capsys.readouterr().out


def test_what_needs_cuda_says_so():
    nccl = importlib.import_module("clpy.cuda.nccl")
    assert not nccl.available
    with pytest.raises(AttributeError, match=r"cublas\.sgemm needs CUDA"):
        cp.cuda.cublas.sgemm()
    for call in (cp.cuda.device.get_cublas_handle, cp.cuda.Stream.null.begin_capture):
        with pytest.raises(NotImplementedError, match="needs CUDA"):
            call()


TWO_DEVICES = """
import clpy as cp, numpy as np, pytest
from clpy.cuda import Device, Stream, runtime

pool = cp.get_default_memory_pool()
a = cp.asarray(np.arange(6, dtype="i")) + 1
ready = Stream.null.record()
with Device(1), Stream() as stream:
    assert pool.used_bytes() == 0 and cp.cuda.get_current_stream(0) is Stream.null
    with pytest.raises(ValueError, match="device 0"):
        a + 1
    stream.wait_event(ready)
    b = cp.asarray(a) + 1
    assert b.device.id == 1 and pool.used_bytes() == 512
    c = cp.asarray(np.zeros(6, "i"))
    c.data.copy_from_device(a.data, 8)
    runtime.memcpyPeer(c.data.ptr + 16, 1, a.data.ptr + 16, 0, 8)
    with pytest.raises(ValueError, match="share no clock"):
        cp.cuda.get_elapsed_time(ready, stream.record())
assert Device().id == 0 and cp.cuda.device.from_pointer(c.data.ptr).id == 1
with pytest.raises(RuntimeError, match="on device 1"):
    stream.use()
assert c.get(stream=stream).tolist() == [1, 2, 0, 0, 5, 6]
cp.copyto(a, b)
assert a.tolist() == b.copy().tolist() == [2, 3, 4, 5, 6, 7]
"""


def test_two_devices():
    if not any("PoCL" in device for device in cp._native.list_devices()):
        pytest.skip("PoCL, which can show one processor as two devices, is not installed")
    result = run_python(
        "-c", TWO_DEVICES, check=False, CLPY_DEVICE="pocl", POCL_DEVICES="pthread pthread"
    )
    assert result.returncode == 0, result.stderr
