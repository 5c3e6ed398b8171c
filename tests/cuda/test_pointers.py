"""Pointers to device and pinned memory, and the runtime's calls on addresses."""

import ctypes
import gc
import weakref

import numpy as np
import pytest
from support import assert_matches, run_code

import clpy as cp
import clpyx
from clpy.cuda import MemoryPointer, UnownedMemory, runtime

Error = runtime.CUDARuntimeError


def test_data_follows_views_and_computes_nothing():
    with cp.profile() as profile:
        a = cp.arange(12, dtype="i")
        assert a[2:].data.mem is a.data.mem and a.data.mem.size == 48
        del a
    assert profile.launches == 0
    a = cp.arange(12, dtype="i").reshape(3, 4)
    assert a[1, 2:].data.ptr - a.data.ptr == 24 == int(a.data + 28 - 4) - int(a.data)
    assert cp.empty(0).data.ptr == 0


def test_an_address_survives_writes():
    a = cp.zeros(100, "i")
    address, before = a.data.ptr, a + 1
    a += 5
    assert a.data.ptr == address
    host = np.empty(100, "i")
    runtime.memcpy(host.ctypes.data, address, 400, runtime.memcpyDeviceToHost)
    assert (host == 5).all() and (before == 1).all()


@pytest.mark.parametrize("by_address", [False, True])
def test_an_array_over_a_pointer_shares_its_memory(by_address):
    a = cp.arange(8, dtype="i")
    pointer = MemoryPointer(UnownedMemory(a.data.ptr + 4, 28, a), 4) if by_address else a.data + 8
    b = cp.ndarray((3,), "i", pointer, strides=(8,))
    before = a * 1
    b[...] = -1
    assert a.tolist() == [0, 1, -1, 3, -1, 5, -1, 7] and before.tolist() == list(range(8))
    assert b[1:].data.mem is pointer.mem and b[1:].data.ptr == a.data.ptr + 16


def test_a_view_keeps_the_owner_of_its_memory():
    owner = cp.zeros(4, "i")
    view = cp.ndarray(4, "i", MemoryPointer(UnownedMemory(owner.data.ptr, 16, owner), 0))[1:]
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is not None
    del view
    assert alive() is None


@pytest.mark.portable
def test_copies_and_memset_are_ordered_with_deferred_work():
    a, b, host = cp.arange(4, dtype="B") + 1, cp.zeros(6, "B"), np.array([9, 8], "B")
    (b.data + 1).copy_from(a.data, 4)
    snapshot = b * 1
    a.data.memset(0x107, 2)
    (b.data + 4).copy_from_async(ctypes.c_void_p(host.ctypes.data), 2, cp.cuda.Stream())
    (b.data + 1).copy_to_host(host.ctypes.data, 2)
    assert (a.tolist(), b.tolist()) == ([7, 7, 3, 4], [0, 1, 2, 3, 9, 8])
    assert (snapshot.tolist(), host.tolist()) == ([0, 1, 2, 3, 4, 0], [1, 2])


def test_the_runtime_copies_between_bare_addresses():
    source, target = np.arange(6, dtype="B"), np.zeros(6, "B")
    first, second = runtime.malloc(6), runtime.mallocManaged(6)
    runtime.memcpy(first, source.ctypes.data, 6, runtime.memcpyHostToDevice)
    runtime.memset(second, 255, 6)
    runtime.memcpy(second + 1, first + 2, 4, runtime.memcpyDeviceToDevice)
    runtime.memcpy(target.ctypes.data, second, 6, runtime.memcpyDefault)
    assert target.tolist() == [255, 2, 3, 4, 5, 255]
    kinds = map(runtime.pointerGetMemoryType, (first + 1, second + 1, source.ctypes.data))
    assert list(kinds) == [2, 3, 0]
    runtime.free(first)
    runtime.free(second)
    with pytest.raises(Error, match="released before"):
        runtime.free(first)


def test_bad_pointers_are_refused():
    a, host = cp.zeros(4, "B"), np.zeros(8, "B")
    cases = {
        "ends after 4": lambda: a.data.copy_to_host(host.ctypes.data, 5),
        "ends after 2": lambda: UnownedMemory(a.data.ptr + 2, 3, a),
        "at byte -1": lambda: (a.data - 1).memset(0, 1),
        "null": lambda: a.data.copy_from_host(0, 1),
        "host was expected": lambda: a.data.copy_from_host(a.data.ptr, 1),
        "not an address": lambda: UnownedMemory(host.ctypes.data, 8, host),
        "kind of memcpy": lambda: runtime.memcpy(a.data.ptr, a.data.ptr, 1, 7),
    }
    for message, call in cases.items():
        with pytest.raises(Error, match=message):
            call()
    with pytest.raises(ValueError):
        cp.ndarray(5, "B", a.data)
    with pytest.raises(TypeError, match="MemoryPointer"):
        cp.ndarray(4, "B", a.data.ptr)
    with pytest.raises(ValueError, match="negative"):
        cp.cuda.alloc(-1)


def test_pinned_memory_holds_no_python_objects():
    with pytest.raises(TypeError, match="Python objects"):
        clpyx.zeros_pinned(3, object)


def test_pinned_memory_is_a_buffer_that_returns_to_its_pool():
    pool = cp.cuda.PinnedMemoryPool()
    pointer = pool.malloc(40)
    address, host = pointer.ptr, np.frombuffer(pointer + 8, "i", 8)
    assert host.ctypes.data == address + 8 and address % 512 == 0
    assert runtime.pointerGetMemoryType(address + 8) == runtime.memoryTypeHost
    del pointer
    host[:] = range(8)
    assert_matches(cp.asarray(host), np.arange(8, dtype="i"))
    assert pool.n_free_blocks() == 0
    del host
    assert pool.n_free_blocks() == 1 and pool.malloc(500).ptr == address


def test_the_cuda_array_interface_exists_only_as_cupy_and_holds_no_data():
    code = """
        a = cp.zeros((2, 3), "f").T
        print(hasattr(a, "__cuda_array_interface__"))
        import cupy
        interface = a.__cuda_array_interface__
        print(interface["shape"], interface["strides"], interface["typestr"])
        try:
            interface["data"]
        except BufferError as error:
            print("needs CUDA" in str(error))
        """
    assert run_code(code).splitlines() == ["False", "(3, 2) (4, 12) <f4", "True"]
