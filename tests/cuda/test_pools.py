"""Pools, allocators and hooks."""

import io
import json
import threading

import numpy as np
import pytest
from support import assert_matches, run_code, run_python

import clpy as cp
from clpy.cuda import MemoryPointer, MemoryPool, OutOfMemoryError, runtime, using_allocator
from clpyx.scipy import linalg, ndimage

KIB = 1024


def kibibyte():
    return cp.arange(256, dtype="i")


def test_an_array_stays_in_the_pool_where_it_was_made():
    first, second = MemoryPool(), MemoryPool()
    with using_allocator(first.malloc):
        a = kibibyte()
    with using_allocator(second.malloc):
        b, c = a + 1, a + 2
        a += 3
        a[:5] = 0
    assert (first.used_bytes(), second.used_bytes()) == (KIB, 2 * KIB)
    del b
    assert (second.used_bytes(), second.free_bytes(), second.n_free_blocks()) == (KIB, KIB, 1)
    second.free_all_blocks()
    assert second.total_bytes() == KIB and c[-1] == 257


def test_a_dead_input_of_another_pool_is_not_taken_over():
    first, second = MemoryPool(), MemoryPool()
    with using_allocator(first.malloc):
        a = cp.asarray(np.ones(256, "i"))
    with using_allocator(second.malloc):
        a = a + 1
    assert (first.used_bytes(), second.used_bytes()) == (0, KIB)


@pytest.mark.parametrize("allocator", [MemoryPool().malloc, None, cp.cuda.malloc_managed])
def test_built_in_allocators_keep_fusion(allocator):
    default = cp.get_default_memory_pool()
    before = default.used_bytes()
    with using_allocator(allocator), cp.profile() as profile:
        x = (kibibyte() + 1) * 2 - 3
    assert profile.launches == 1 and x[2] == 3
    assert default.used_bytes() <= before


def test_arrays_outlive_their_pool():
    with using_allocator(MemoryPool().malloc):
        stored, pending = cp.asarray(np.ones(4, "i")), cp.full(4, 2, "i")
    assert (stored + pending).tolist() == [3] * 4 and pending.tolist() == [2] * 4


def test_the_allocator_of_a_block_is_for_its_thread_alone():
    pool, made = MemoryPool(), []
    with using_allocator(pool.malloc):
        other = threading.Thread(target=lambda: made.append(kibibyte()))
        other.start()
        other.join()
        with pytest.raises(ValueError, match="inside using_allocator"):
            cp.cuda.set_allocator(None)
    assert made and pool.used_bytes() == 0


@pytest.mark.parametrize("allocator", [None, lambda size: cp.cuda.malloc_managed(size)])
def test_a_limit_counts_used_memory_and_gives_up_free_blocks(allocator):
    pool = MemoryPool(allocator)
    pool.set_limit(4 * KIB)
    kept = pool.malloc(KIB)
    pool.malloc(2 * KIB)
    assert (pool.used_bytes(), pool.free_bytes()) == (KIB, 2 * KIB)
    larger = pool.malloc(3 * KIB)
    assert pool.total_bytes() == 4 * KIB and larger.ptr != kept.ptr
    with pytest.raises(OutOfMemoryError, match="limited to 4096"):
        pool.malloc(1)
    assert cp.ones(2 * KIB, "i").sum() == 2 * KIB


def test_limits_are_checked():
    pool = MemoryPool()
    pool.set_limit(fraction=0.25)
    assert pool.get_limit() == runtime.memGetInfo()[1] // 4
    for wrong in ({"size": -1}, {"fraction": 2}, {"size": 1, "fraction": 0.5}):
        with pytest.raises(ValueError):
            pool.set_limit(**wrong)


def test_the_environment_limits_every_pool():
    code = """
        limits = cp.get_default_memory_pool().get_limit(), cp.cuda.MemoryPool().get_limit()
        print(*limits, cp.cuda.Device().mem_info[1] // 2)
        """
    assert run_code(code, CUPY_GPU_MEMORY_LIMIT=4096).startswith("4096 4096 ")
    assert len(set(run_code(code, CUPY_GPU_MEMORY_LIMIT="50%").split())) == 1
    result = run_python("-c", "import clpy; clpy.ones(1)", check=False, CUPY_GPU_MEMORY_LIMIT="1G")
    assert "ValueError: CUPY_GPU_MEMORY_LIMIT=1G" in result.stderr


def test_free_memory_counts_pending_arrays():
    before = runtime.memGetInfo()[0]
    with using_allocator(None):
        a = cp.zeros(1 << 20, "B")
    assert runtime.memGetInfo()[0] <= before - a.nbytes


def test_arrays_live_in_the_memory_of_a_custom_allocator():
    arena, sizes = cp.cuda.Memory(16 * KIB), []

    def bump(size):
        sizes.append(size)
        return MemoryPointer(arena, KIB * (len(sizes) - 1))

    host = np.arange(6, dtype="i").reshape(2, 3)
    with using_allocator(bump):
        a = cp.asarray(host)
        b = a.T * 2
        view, total = b[1], b.sum(dtype="i")
        view += 1
        columns = b.copy("F")
    assert sizes == [24, 24, 4, 24]
    assert b.data.mem is arena and b.data.ptr == arena.ptr + KIB and b.base is None
    assert columns.strides == (4, 12) and columns.tolist() == b.tolist() and total == 30
    assert_matches(b, host.T * 2 + np.array([[0], [1], [0]], "i"))
    assert cp.ndarray(2, "i", MemoryPointer(arena, KIB)).tolist() == [0, 6]


def test_a_function_allocator_frees_with_the_last_view():
    freed = []

    def free(address, device):
        freed.append(address)
        runtime.free(address)

    allocator = cp.cuda.PythonFunctionAllocator(lambda size, device: runtime.malloc(size), free)
    with using_allocator(allocator.malloc):
        view = cp.full(4, 7, "i")[1:]
    address, result = view.data.ptr - 4, view + 1
    assert not freed
    del view
    assert freed == [address] and result.tolist() == [8] * 3


@pytest.mark.parametrize(
    ("allocator", "error"),
    [
        (lambda size: 1 / 0, ZeroDivisionError),
        (int, TypeError),
        (3, TypeError),
        (lambda size: cp.cuda.malloc_managed(size - 1), ValueError),
    ],
)
def test_a_faulty_allocator_raises_at_the_call(allocator, error):
    with pytest.raises(error), using_allocator(allocator):
        cp.zeros(4, "i")
    assert cp.ones(2, "i").sum() == 2


@pytest.mark.parametrize(
    "compute",
    [
        lambda a: cp.linalg.inv(a),
        lambda a: cp.linalg.qr(a).Q,
        lambda a: cp.linalg.eigvalsh(a),
        lambda a: linalg.solve_triangular(a, a),
        lambda a: ndimage.uniform_filter(a, 3),
        lambda a: ndimage.median_filter(a, 3),
        lambda a: ndimage.label(a > 0)[0],
        lambda a: ndimage.rotate(a, 20, order=1),
        lambda a: ndimage.zoom(a, 2, order=1),
    ],
)
def test_the_results_of_unfused_kernels_are_in_a_functions_memory(compute):
    a, given = cp.asarray(np.eye(8, dtype="f") * 8 + np.tri(8, dtype="f")), []

    def allocate(size):
        given.append(cp.cuda.malloc_managed(size))
        return given[-1]

    with using_allocator(allocate):
        result = compute(a)
    assert any(result.data.mem is pointer.mem for pointer in given)
    assert_matches(result, compute(a).get())


def test_hooks_hear_of_arrays():
    log, lines = io.StringIO(), cp.cuda.memory_hooks.LineProfileHook()
    with using_allocator(MemoryPool().malloc), cp.cuda.memory_hooks.DebugPrintHook(log), lines:
        address = cp.empty(100, "i").data.ptr
        cp.zeros(100, "i")
    events = [json.loads(line) for line in log.getvalue().splitlines()]
    assert [event["hook"] for event in events[:4]] == ["alloc", "malloc", "free", "malloc"]
    assert (events[1]["size"], events[1]["mem_size"], events[1]["mem_ptr"]) == (400, 512, address)
    report = io.StringIO()
    lines.print_report(report)
    assert report.getvalue().startswith("_root (1.00KB, ")
    assert report.getvalue().count("test_hooks_hear_of_arrays (512.00B") == 2
