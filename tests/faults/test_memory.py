"""Running out of memory raises, spoils no array, and does not get in the way of later work."""

import sys

import numpy as np
import pytest
from support import IS_CPU, assert_matches, run_code, sample

import clpy as cp

OutOfMemoryError = cp.cuda.memory.OutOfMemoryError
MIB = 1 << 20


@pytest.fixture
def pool():
    pool = cp.cuda.MemoryPool()
    with cp.cuda.using_allocator(pool.malloc):
        yield pool
        pool.set_limit(0)


def test_work_that_cannot_get_memory_stays_pending_and_names_its_line():
    output = run_code(
        """
        pool, a = cp.get_default_memory_pool(), cp.asarray(np.ones(1 << 20, "f"))
        pool.set_limit(6 << 20)
        b = a + 1
        try:
            b.get()
        except cp.cuda.memory.OutOfMemoryError as error:
            print(error.__notes__[0].split()[-1], "limited to" in str(error))
        pool.set_limit(0)
        print(float(b.sum()), float(a.sum()))
        """
    )
    assert output.splitlines() == ["<string>:5 True", "2097152.0 1048576.0"]


def test_a_limited_pool_gives_up_its_free_blocks():
    code = """
        cp.get_default_memory_pool().set_limit(100 << 20)
        cp.empty(60 << 20, "b")
        print(cp.empty(80 << 20, "b").nbytes >> 20)
        """
    assert run_code(code) == "80"


def test_impossible_sizes_are_refused_at_the_call():
    with pytest.raises(ValueError, match="too big"):
        cp.empty((2**32, 2**32), "i1")
    limit = cp.cuda.Device().capabilities["max_buffer_size"]
    with pytest.raises(cp.cuda.memory.OutOfMemoryError, match=str(limit)):
        cp.ones(limit + 1, "b")
    assert cp.ones(3, "b").sum() == 3


def test_pending_work_does_not_hoard_dead_arrays():
    total, batch = cp.zeros(1 << 22, "f"), np.ones(1 << 22, "f")
    with cp.profile() as profile:
        for _ in range(60):
            total += cp.asarray(batch)
    assert total[0] == 60
    assert profile.peak_memory < 30 * batch.nbytes


def test_an_array_that_finds_no_memory_does_not_fail_other_work(pool):
    pool.set_limit(MIB)
    stuck, count = cp.ones(2 * MIB, "b"), cp.zeros(3, "i")
    for _ in range(2000):
        count = count + 1
    with pytest.raises(OutOfMemoryError):
        cp.cuda.Device().synchronize()
    assert count.tolist() == [2000] * 3
    pool.set_limit(0)
    assert stuck.sum() == 2 * MIB


def test_a_loop_that_fills_the_memory_is_stopped(pool):
    pool.set_limit(8 * MIB)
    arrays, count = [], cp.zeros((), "i")
    with pytest.raises(OutOfMemoryError):
        for value in range(2000):
            arrays.append(cp.full(MIB // 4 - 1024, value, "i"))
    for _ in range(2000):
        count = count + 1
    assert (count, arrays[3].get()[-1]) == (2000, 3)
    arrays.clear()


def test_memory_that_only_pending_work_holds_is_won_back(pool):
    pool.set_limit(5 * MIB)
    for make in (lambda: cp.ones(3 * MIB, "b"), lambda: cp.asarray(np.ones(3 * MIB, "b"))):
        total = cp.asarray(np.ones(3 * MIB, "b")).sum()
        assert make().get().all() and total == 3 * MIB


@pytest.mark.skipif(sys.platform != "linux" or not IS_CPU, reason="needs /proc and a CPU")
def test_memory_that_the_system_refuses():
    code = """
        import resource
        kept = cp.ones(1000, "i").cumsum()
        kept.get()
        in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + (400 << 20), resource.RLIM_INFINITY))
        try:
            cp.empty(900 << 20, "b")
        except cp.cuda.memory.OutOfMemoryError:
            print(kept.max())
        """
    assert run_code(code) == "1000"


def add_shifted(xp, x):
    x[1:] += x[:-1]


ROUTINES = {
    "overlap": add_shifted,
    "sort in place": lambda xp, x: x.sort(axis=0),
    "at": lambda xp, x: xp.add.at(x, (x % 128).astype("i")[0], 1),
    "product in place": lambda xp, x: xp.matmul(x, x.T, out=x),
    "scan in place": lambda xp, x: xp.cumsum(x, axis=1, out=x),
    "argsort": lambda xp, x: xp.argsort(x, axis=None, kind="stable"),
    "mask": lambda xp, x: x[x > 0],
    "unique": lambda xp, x: xp.unique(x),
}


@pytest.mark.parametrize("name", ROUTINES)
def test_a_routine_that_runs_out_at_any_point_leaves_its_input_whole(pool, name):
    host = sample((128, 128), "i")
    changed = host.copy()
    expected = ROUTINES[name](np, changed)
    for spare in range(1, 64):
        x = cp.asarray(host)
        pool.set_limit(pool.used_bytes() + spare * host.nbytes // 4)
        try:
            result = ROUTINES[name](cp, x)
        except OutOfMemoryError:
            pool.set_limit(0)
            assert_matches(x, host)
            continue
        pool.set_limit(0)
        assert_matches(x, changed)
        if expected is not None:
            assert_matches(result, expected)
        return
    pytest.fail("it never found enough")
