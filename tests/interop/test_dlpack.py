"""DLPack with NumPy, and the promise that shared memory is never stale."""

import ctypes
import gc
import mmap
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest
from support import LARGE, assert_matches, every_dtype, run_code, sample

import clpy as cp

OPENCL = (4, 0)
SHARES = cp.empty(1).__dlpack_device__() == (1, 0)
on_host = pytest.mark.skipif(not SHARES, reason="the device does not work in the host's memory")
VIEWS = [np.s_[...], np.s_[::-1, 1::2], np.s_[2, 3, ...], np.s_[:0], np.s_[None, 1:, 2]]


def producer(capsule, device):
    return SimpleNamespace(__dlpack__=lambda **_: capsule, __dlpack_device__=lambda: device)


def in_pages(count, slack, dtype="f"):
    """A NumPy array that ends `slack` bytes before a page's end."""
    size = count * np.dtype(dtype).itemsize
    pages = mmap.mmap(-1, -(-(size + slack) // mmap.PAGESIZE) * mmap.PAGESIZE)
    return np.frombuffer(pages, dtype, count, len(pages) - slack - size)


@pytest.fixture(params=["exported", "imported", "mirrored"])
def share(request):
    """Gives a ClPy array and a NumPy array with these values in one memory."""
    if not SHARES:
        pytest.skip("the device does not work in the host's memory")

    def make(values):
        if request.param == "exported":
            ours = cp.asarray(values)
            return ours, np.from_dlpack(ours)
        slack = 1024 if request.param == "imported" else 0
        theirs = in_pages(values.size, slack, values.dtype).reshape(values.shape)
        theirs[...] = values
        return cp.from_dlpack(theirs), theirs

    return make


@pytest.mark.portable
@every_dtype
def test_every_dtype_and_layout_crosses_both_ways(dtype):
    host = sample((4, 5), dtype)
    for view in VIEWS:
        ours = cp.asarray(host)[view]
        np.testing.assert_array_equal(np.from_dlpack(ours, device="cpu"), host[view], strict=True)
        for copy in (None, True):
            assert_matches(cp.from_dlpack(host[view], copy=copy), host[view])
        assert_matches(
            cp.from_dlpack(producer(ours.__dlpack__(dl_device=OPENCL), OPENCL)), host[view]
        )


def test_bfloat16_crosses():
    host = np.arange(5).astype(ml_dtypes.bfloat16)
    for device in (OPENCL, (1, 0)):
        for copy in (None, True):
            capsule = cp.asarray(host).__dlpack__(dl_device=device, copy=copy)
            assert_matches(cp.from_dlpack(capsule, copy=copy), host)


@pytest.mark.portable
@pytest.mark.parametrize("version", [None, (1, 3)])
def test_an_opencl_capsule_shares_the_buffer(version):
    x = cp.arange(10) * 2
    capsule = x[3:].__dlpack__(dl_device=OPENCL, max_version=version)
    assert ("versioned" in repr(capsule)) == bool(version)
    y = cp.from_dlpack(capsule)
    y += 1
    assert cp.shares_memory(x, y) and x.tolist() == [0, 2, 4, *range(7, 20, 2)]
    with pytest.raises(ValueError, match="multiple times"):
        cp.from_dlpack(capsule)


def test_our_own_arrays_are_views_unless_a_copy_is_asked_for():
    x = cp.ones(3)
    assert cp.shares_memory(cp.from_dlpack(x), x)
    assert not cp.shares_memory(cp.from_dlpack(x, copy=True), x)
    with pytest.warns(np.exceptions.VisibleDeprecationWarning):
        assert cp.shares_memory(cp.fromDlpack(x.toDlpack()), x)


@pytest.mark.parametrize("size", [12, pytest.param(LARGE, marks=pytest.mark.portable)])
def test_each_side_sees_the_others_writes_in_program_order(share, size):
    ours, theirs = share(np.ones(size, "f"))
    doubled, total = ours * 2, ours.sum()
    theirs[:] = 5
    ours += 1
    assert (theirs == 6).all()
    theirs[-1] = 0
    assert (doubled.max(), total, ours[-1], ours.min()) == (2, size, 0, 0)


def test_random_programs_match_one_numpy_array(share):
    index = np.array([7, 1, 30, 4])
    steps = [
        lambda xp, a, n: a.__setitem__(slice(n, None, 3), n),
        lambda xp, a, n: a.__setitem__(slice(1, None), a[:-1]),
        lambda xp, a, n: a.__setitem__(..., a[::-1]),
        lambda xp, a, n: a.__setitem__(xp.asarray(index), a[:4]),
        lambda xp, a, n: a.__setitem__(a > 50, n),
        lambda xp, a, n: xp.add.at(a, xp.asarray(index), n),
        lambda xp, a, n: xp.remainder(a * 7 + n, 101, out=a),
        lambda xp, a, n: a[n:].sort(),
        lambda xp, a, n: xp.cumsum(a % 2, out=a),
        lambda xp, a, n: a[xp.asarray(index)] + a[n],
        lambda xp, a, n: (a.reshape(6, 6) @ a.reshape(6, 6)).sum(0),
        lambda xp, a, n: (cp.ndarray.set if xp is cp else np.copyto)(a[2:5], np.full(3, n, "f")),
    ]
    random, model = np.random.default_rng(0), np.arange(36, dtype="f")
    (ours, theirs), results, streams = share(model), [], [cp.cuda.Stream.null, cp.cuda.Stream()]
    for _ in range(300):
        step, n = steps[random.integers(len(steps))], int(random.integers(9))
        with streams[n % 2]:
            result = step(*[(cp, ours), (np, theirs)][random.integers(2)], n)
        expected = step(np, model, n)
        np.testing.assert_array_equal(theirs, model)
        if expected is not None and expected.size in (4, 6):
            results.append((result, expected))
    for result, expected in results:
        np.testing.assert_array_equal(cp.asnumpy(result), expected)


def test_threads_share_one_array(share):
    ours, theirs = share(np.zeros((4, 500), "f"))

    def count(row):
        with cp.cuda.Stream():
            for _ in range(50):
                ours[row] += 1
                theirs[row] += 1
                assert ours[row].min() == theirs[row].max()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(4)))
    assert (theirs == 100).all()


def test_raw_kernels_work_in_shared_memory(share):
    ours, theirs = share(np.zeros(4, "f"))
    source = "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }"
    theirs[:] = [1, 2, 3, 4]
    cp.RawKernel(source, "twice", backend="opencl")((4,), (1,), (ours,))
    assert theirs.tolist() == [2, 4, 6, 8]


@on_host
def test_work_from_before_the_export_keeps_its_values():
    for x in (cp.arange(4), cp.asarray([0, 1, 2, 3])):
        later = x * 2
        x[0] = 7
        np.from_dlpack(x)[1:] = -1
        assert (later.tolist(), x.tolist()) == ([0, 2, 4, 6], [7, -1, -1, -1])


@on_host
@pytest.mark.parametrize("parts", [np.s_[:, 1:], np.s_[1:, :], np.s_[:-1, 1:], np.s_[1:, :-1]])
def test_imports_that_overlap_give_numpys_result(parts):
    host, model = in_pages(LARGE, 1024), np.arange(LARGE, dtype="f")
    host[:] = model
    ours, size = [cp.from_dlpack(host[part]) for part in parts], LARGE - 1
    for target, source in (ours, [model[part] for part in parts]):
        target[:size] = source[:size] + 1
        source[:size] = target[:size] * 2
    np.testing.assert_array_equal(host, model)


@on_host
def test_misaligned_memory_is_shared():
    host = np.frombuffer(bytearray(35), "f8", 4, 3)
    cp.from_dlpack(host)[1:] += 2
    assert host.tolist() == [0, 2, 2, 2]


@on_host
@pytest.mark.skipif(sys.platform == "win32", reason="it needs mprotect")
def test_no_kernel_reads_past_foreign_memory():
    pages = np.frombuffer(mmap.mmap(-1, 101 * mmap.PAGESIZE), "f")
    count, protect = 100 * mmap.PAGESIZE // 4, ctypes.CDLL(None).mprotect
    assert protect(ctypes.c_void_p(pages[count:].ctypes.data), mmap.PAGESIZE, 0) == 0
    for slack in (0, 63, 64):
        x = cp.from_dlpack(pages[1 : count - slack])
        x[:] = 1
        assert x.sum() == (x + 1).argmax() + x.size == x.cumsum()[-1] == x @ x


@on_host
def test_memory_lives_as_long_as_either_side_needs_it():
    host = np.arange(1000.0)
    alive, view = weakref.ref(host), cp.from_dlpack(host)[10:]
    del host
    assert alive() is not None and view[0] == 10
    del view
    cp.zeros(1)
    assert alive() is None

    pool = cp.get_default_memory_pool()
    gc.collect()
    before, kept = pool.used_bytes(), np.from_dlpack(cp.arange(1000.0))
    cp.full(1000, -1.0).get()
    assert kept.tolist() == list(range(1000)) and pool.used_bytes() > before
    del kept
    cp.ones(1000).__dlpack__()
    assert pool.used_bytes() == before


@on_host
def test_fusion_returns_when_the_sharing_ends():
    x = cp.ones(10)
    np.from_dlpack(x)
    with cp.profile() as profile:
        result = (x + 1) * (x + 2)
    assert (profile.launches, result[0]) == (1, 6)


@on_host
def test_a_write_that_finds_no_memory_never_happens_later():
    x = cp.arange(100_000)
    host, pool = np.from_dlpack(x), cp.get_default_memory_pool()
    pool.free_all_blocks()
    pool.set_limit(pool.used_bytes())
    try:
        with pytest.raises(cp.cuda.memory.OutOfMemoryError):
            x[...] = x[::-1]
    finally:
        pool.set_limit(0)
    x += 1
    assert host[0] == x[0] == 1


def test_copies_are_apart():
    host = np.ones(4, "f")
    ours = cp.from_dlpack(host, copy=True)
    np.from_dlpack(ours, device="cpu", copy=True)[:] = host[:] = 9
    assert ours.tolist() == [1] * 4


def test_read_only_memory_is_copied():
    host = np.broadcast_to(np.float32(1), 3)
    cp.from_dlpack(host)[:] = 2
    assert host[0] == 1
    with pytest.raises(BufferError, match="read-only"):
        cp.from_dlpack(host, copy=False)


def test_a_device_with_its_own_memory_copies_only_if_allowed():
    code = """
        import pytest
        x = cp.arange(3)
        print(x.__dlpack_device__(), np.from_dlpack(x, device="cpu"), cp.from_dlpack(np.arange(2)))
        pytest.raises(BufferError, np.from_dlpack, x, device="cpu", copy=False)
        pytest.raises(BufferError, cp.from_dlpack, np.ones(2), copy=False)
        pytest.raises((BufferError, RuntimeError), np.from_dlpack, x)
    """
    assert run_code(code, CLPY_MASK="unified_memory=0") == "(4, 0) [0 1 2] [0 1]"


def test_what_cannot_be_exchanged_says_why():
    x = cp.ones(3)
    for device in [(2, 0), (4, 99)]:
        with pytest.raises(BufferError, match="but not to"):
            x.__dlpack__(dl_device=device)
    with pytest.raises(BufferError, match="no address"):
        x.__dlpack__(stream=-1)
    with pytest.raises(TypeError, match="capsule"):
        cp.from_dlpack([1, 2])
    with pytest.raises(BufferError, match="another kind of device"):
        cp.from_dlpack(producer(None, (2, 0)), copy=False)


@on_host
def test_what_was_read_or_counted_before_sharing_is_not_used_after():
    x, mask = cp.arange(3), cp.array([True, False, False])
    assert (int(x[0]), x[mask].tolist()) == (0, [0])
    np.from_dlpack(x)[0], np.from_dlpack(mask)[2] = 7, True
    gc.collect()
    assert (int(x[0]), x[mask].tolist()) == (7, [7, 2])
