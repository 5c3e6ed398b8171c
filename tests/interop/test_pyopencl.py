"""PyOpenCL's arrays, contexts and queues."""

import gc
import threading

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
from support import assert_matches, run_code, sample

import clpy as cp
from clpy.opencl import from_pyopencl, pyopencl_context, pyopencl_queue, to_pyopencl

pytestmark = pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")


@pytest.fixture(params=["ours", "theirs"])
def queue(request):
    return pyopencl_queue() if request.param == "ours" else cl.CommandQueue(pyopencl_context())


def fill_late(a, value):
    """Enqueues a write that cannot start until well after this has returned."""
    gate = cl.UserEvent(a.context)
    size = a.size * a.dtype.itemsize
    cl.enqueue_fill_buffer(a.queue, a.base_data, a.dtype.type(value), a.offset, size, [gate])
    threading.Timer(0.05, gate.set_status, [cl.command_execution_status.COMPLETE]).start()


@pytest.mark.portable
def test_their_kernels_run_in_our_memory(queue):
    x = cp.arange(10, dtype="f") * 2
    before, theirs = x + 0, to_pyopencl(x[4:], queue)
    theirs += 1
    assert x.tolist() == [0, 2, 4, 6, *range(9, 20, 2)] and before[-1] == 18
    x[-1] = -1
    assert theirs.get()[-1] == -1


@pytest.mark.portable
@pytest.mark.parametrize("size", [10, 1000, 1024, 1 << 17])
def test_our_kernels_run_in_their_memory(queue, size):
    host = sample(size, "f")
    theirs = cla.to_device(queue, host)
    ours = from_pyopencl(theirs[2:])
    ours *= 2
    host[2:] *= 2
    np.testing.assert_array_equal(theirs.get(), host)
    assert to_pyopencl(ours).base_data == theirs.base_data
    np.testing.assert_array_equal(to_pyopencl(ours[1:]).get(), host[3:])


def test_layouts_cross(queue):
    host = sample((4, 6), "int16")
    theirs = cla.to_device(queue, host)
    for view in (np.s_[::-1, 1::2], np.s_[1:, 2], np.s_[:0]):
        assert_matches(from_pyopencl(theirs[view]), host[view])
        assert_matches(from_pyopencl(to_pyopencl(cp.asarray(host)[view], queue)), host[view])
    assert_matches(from_pyopencl(theirs.T), host.T)
    x = cp.ones(5)
    assert cp.shares_memory(from_pyopencl(to_pyopencl(x)), x)


@pytest.mark.parametrize("direction", ["to", "from"])
def test_our_work_waits_for_their_queue(queue, direction):
    if direction == "to":
        theirs = to_pyopencl(ours := cp.zeros(100, "f"), queue)
    else:
        ours = from_pyopencl(theirs := cla.to_device(queue, np.zeros(100, "f")))
    with cp.cuda.Stream():
        for value, read in enumerate([cp.sum, cp.ndarray.get, cp.sort], 1):
            fill_late(theirs, value)
            assert read(ours).sum() == 100 * value


def test_their_last_write_counts_after_they_let_go(queue):
    x = cp.zeros(100, "f")
    fill_late(to_pyopencl(x, queue)[50:], 2)
    gc.collect()
    with cp.cuda.Stream():
        assert x.sum() == 100


def test_a_view_keeps_the_memory(queue):
    view = to_pyopencl(cp.arange(100, dtype="f"), queue)[90:]
    ours = from_pyopencl(cla.to_device(queue, np.arange(100, dtype="f")))[90:]
    gc.collect()
    cp.full(100, -1, "f").get()
    assert view.get().tolist() == ours.tolist() == list(range(90, 100))


def test_a_stream_gives_its_queue():
    stream = cp.cuda.Stream()
    with stream:
        inside = pyopencl_queue()
    assert inside == pyopencl_queue(stream) != pyopencl_queue()


def test_a_context_that_came_first_is_taken_over():
    code = """
        import pyopencl as cl, pyopencl.array as cla
        platform = next(p for p in cl.get_platforms() if "Portable" in p.name)
        queue = cl.CommandQueue(cl.Context(platform.get_devices()[:1]))
        theirs = cla.to_device(queue, np.arange(3))
        cp.opencl.from_pyopencl(theirs)[1:] *= 5
        print(theirs.get(), cp.opencl.pyopencl_context() == queue.context)
    """
    if "Portable Computing Language" not in "".join(cp._native.list_devices()):
        pytest.skip("it needs PoCL, which PyOpenCL can find by itself")
    assert run_code(code, CLPY_DEVICE="pocl") == "[ 0  5 10] True"


def test_what_cannot_be_shared_says_why():
    context = pyopencl_context()
    second = cl.Context(context.devices)
    other = cl.CommandQueue(second)
    with pytest.raises(ValueError, match="another context"):
        from_pyopencl(cla.empty(other, 3, "f"))
    with pytest.raises(ValueError, match="not in the array's context"):
        to_pyopencl(cp.ones(3), other)
    for flags, size, cause in [("READ_ONLY", 12, "read-write"), ("READ_WRITE", 8, "ends at")]:
        buffer = cl.Buffer(context, getattr(cl.mem_flags, flags), size)
        with pytest.raises(ValueError, match=cause):
            from_pyopencl(cla.Array(pyopencl_queue(), 3, "f", data=buffer))
    with pytest.raises(TypeError, match=r"pyopencl\.array\.Array"):
        from_pyopencl(np.ones(3))
