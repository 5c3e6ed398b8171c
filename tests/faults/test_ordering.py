"""Deferred work sees memory as it was when the work was asked for."""

import numpy as np
import pytest
from support import LARGE, assert_like_numpy, sample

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


def test_more_streams_than_queues_keep_their_order():
    streams, x = [cp.cuda.Stream() for _ in range(50)], cp.zeros(1000, "i")
    for stream in streams * 2:
        with stream:
            x[1:] += 1
            stream.record()
    assert x[-1] == 100 and len({stream.ptr for stream in streams}) == 50


def test_views_that_an_opencl_kernel_writes_do_not_undo_each_other():
    source = "kernel void mark(global int *a, global int *b) { a[0] = 1; b[1] = 2; }"
    mark, x = cp.RawKernel(source, "mark", backend="opencl"), cp.zeros(7, "i")
    mark((1,), (1,), (x[1:3], x[1:3]))
    mark((1,), (1,), (x[3:5], x[5:]))
    assert x.tolist() == [0, 1, 2, 1, 0, 0, 2]
    with pytest.raises(ValueError, match="overlap"):
        mark((1,), (1,), (x[1:], x))
