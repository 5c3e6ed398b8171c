"""Deferred work sees memory as it was when the work was asked for."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import LARGE, assert_like_numpy, run_code, sample

import clpy as cp

pytestmark = pytest.mark.portable


def test_a_pending_read_does_not_see_a_later_write():
    x = cp.arange(3)
    y = x * 2
    x[:1] = 50
    assert (x.tolist(), y.tolist()) == ([50, 1, 2], [0, 2, 4])


@pytest.mark.parametrize("side", [5, 512])
def test_overlap_gives_numpys_result(side):
    def compute(xp, x, u, v, w):
        x += x.T
        u[1:-1, 1:-1] = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        v[0, 1:] += v[0, :-1]
        v[::-1, ::-2] = v[:, ::-2] * 2
        w[0], w[1] = w[1].copy(), w[0].copy()
        w -= w[0]
        return x, u, v, w

    assert_like_numpy(compute, *(sample((side, side), "i", seed) for seed in range(4)))


@pytest.mark.parametrize("seed", range(12))
def test_large_regions_keep_what_is_around_them(seed):
    random = np.random.default_rng(seed)
    key = tuple(slice(*random.integers([0, 38], [3, 41])) for _ in range(3))
    flip = tuple(slice(None, None, step) for step in random.choice([1, -1], 3))
    axes = random.permutation(3).tolist()

    def compute(xp, a, b):
        dense, strided = a * 2, a.transpose(axes).copy() + a[0]
        dense.transpose(axes)[key][flip] = b[key]
        strided[key] = b[key]
        b[key] = b[flip][key] - 1
        return dense, strided, b

    assert_like_numpy(compute, sample((40,) * 3, "h"), sample((40,) * 3, "h", 1))


def test_views_see_whole_writes():
    def compute(xp, z):
        column, parts = z[:, 1], z.view("f")
        z *= 2
        z.T[...] += 1
        z.imag = z.real + 1
        return z, column, parts

    assert_like_numpy(compute, sample((3, 4), "F"))


def test_mixed_orders_are_matched_by_index():
    m = cp.arange(4).reshape(2, 2)
    assert (m + cp.asfortranarray(m)).tolist() == [[0, 2], [4, 6]]


def test_the_key_tells_dtypes_apart():
    for code in "bH":
        assert (cp.asarray([1, 2], code).astype("f") * 2).tolist() == [2, 4]


def test_a_very_long_chain_runs_and_drops():
    for read in (True, False):
        x = cp.zeros((), "i")
        for _ in range(200_000):
            x = x + 1
        assert not read or x == 200_000


def test_more_operands_than_a_kernel_takes():
    arrays = [cp.asarray(np.full((4, 6), k, "i"))[::2, ::3] for k in range(300)]
    assert sum(arrays).tolist() == (sum(arrays[:150]) + sum(arrays[150:])).tolist()
    assert sum(arrays).tolist() == [[44850] * 2] * 2


@pytest.mark.parametrize("size", [1000, 25_000_000])
def test_an_upload_is_a_snapshot(size):
    host = np.ones(size, "f")
    device = cp.asarray(host)
    host[:] = 0
    assert device.get().all()


def test_a_freed_buffer_waits_for_its_last_stream():
    first, second, size = cp.cuda.Stream(), cp.cuda.Stream(), 1 << 23
    for _ in range(5):
        with first:
            ones = cp.asarray(np.ones(size, "i"))
            total = (ones // (ones // ones)).sum()
            del ones
        with second:
            # Reading launches the sum on its own stream, and frees its input.
            nines = cp.full(size, 9, "i") + (total - total)
            second.synchronize()
        assert (total.item(), nines[-1].item()) == (size, 9)


def test_streams_order_themselves_by_the_memory_they_share():
    streams, x = [cp.cuda.Stream() for _ in range(3)], cp.zeros(LARGE, "i")
    copies = []
    for step in range(30):
        with streams[step % 3]:
            copies.append(x[::-1].copy())
            x[1:] += 1
    assert [int(copy[0]) for copy in copies] == list(range(30))


def test_threads_share_arrays():
    shared, rows = cp.arange(1000), cp.zeros((4, 1000), "q")

    def work(row):
        with cp.cuda.Stream() if row % 2 else cp.cuda.Stream.null:
            for step in range(1, 201):
                rows[row] += shared * row
                if step % 20 == 0:
                    assert int(rows[row].sum()) == step * row * 499_500

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert rows[:, 1].tolist() == [0, 200, 400, 600]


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


def test_positions_beyond_32_bits():
    wide = cp.asarray([0, 0, 0, 1], "b")[:, None]._broadcast_to((4, 2**30 + 2))
    assert wide.argmax().item() == 3 * (2**30 + 2)
