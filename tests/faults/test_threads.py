"""Many threads on shared arrays."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import sample

import clpy as cp

pytestmark = pytest.mark.portable


def in_threads(work, count):
    """Every other thread has a stream of its own."""

    def run(number):
        with cp.cuda.Stream() if number % 2 else cp.cuda.Stream.null:
            work(number)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(count) as pool:
            list(pool.map(run, range(count)))
    finally:
        sys.setswitchinterval(interval)


def test_threads_share_arrays():
    shared, rows = cp.arange(1000), cp.zeros((4, 1000), "q")

    def work(row):
        for step in range(1, 201):
            rows[row] += shared * row
            if step % 20 == 0:
                assert int(rows[row].sum()) == step * row * 499_500

    in_threads(work, 4)
    assert rows[:, 1].tolist() == [0, 200, 400, 600]


def test_no_upload_to_a_row_is_lost_to_a_write_of_another():
    rows = cp.zeros((6, 300_000), "i")

    def work(row):
        for step in range(20):
            if row < 4:
                rows[row].set(np.full(300_000, step, "i"))
            else:
                rows[row] = step
            assert (rows[row].get() == step).all()

    in_threads(work, 6)


def test_a_reader_sees_each_write_whole_or_not_at_all():
    x = cp.zeros(100_000, "i")

    def work(number):
        for _ in range(40):
            if number < 2:
                cp.add(x[1:], 1, out=x[1:])
            else:
                seen = x.get() if number == 2 else x.copy().get()
                assert (seen[1:] == seen[1]).all()

    in_threads(work, 4)
    assert x[-1] == 80


def test_threads_meet_in_the_same_kernels():
    host = sample((48, 48), "i")
    x = cp.asarray(host)
    scale = cp.RawKernel(
        "__global__ void scale(int *x, int *y, int n) { y[threadIdx.x] = n * x[threadIdx.x]; }",
        "scale",
    )

    def work(number):
        for _ in range(10):
            for compute in (
                lambda xp, y: xp.sort(y),
                lambda xp, y: y @ y,
                lambda xp, y: y.cumsum(),
            ):
                np.testing.assert_array_equal(
                    compute(cp, x + number).get(), compute(np, host + number)
                )
            y = cp.empty(48, "i")
            scale((1,), (48,), (x, y, number))
            assert y.tolist() == (number * host[0]).tolist()
            cp.get_default_memory_pool().free_all_blocks()

    in_threads(work, 8)


def test_other_threads_run_while_one_waits():
    x, ticks, done = cp.asarray(np.ones(1 << 22, "f")), [], threading.Event()
    for _ in range(20):
        x = cp.sin(x)

    def tick():
        while not done.wait(0.0002):
            ticks.append(None)

    thread = threading.Thread(target=tick)
    thread.start()
    ticks.clear()
    x.sum().item()
    during = len(ticks)
    done.set()
    thread.join()
    assert during > 2


def test_transfers_are_right_however_many_threads_came_before():
    small, large = sample(100, "i"), sample(100_000, "i")
    sums = []

    def work(host):
        sums.append(int((cp.asarray(host).get() - host).any()) + int(cp.asarray(host).sum()))

    for host in [small] * 300 + [large] * 3:
        thread = threading.Thread(target=work, args=(host,))
        thread.start()
        thread.join()
    assert sums == [small.sum()] * 300 + [large.sum()] * 3
