"""Every primitive on more than 2^31 elements. It takes minutes and 11 GB: `make test-huge`.

PYTEST_DONT_REWRITE, since a rewritten assertion keeps each temporary alive, and so stores it.
"""

import operator

import numpy as np
import pytest
import scipy.ndimage
from support import CAPABILITIES, assert_matches, sample

import clpy as cp
from clpyx.scipy import ndimage

N = 2**31 + 2**16
LAST = N - 1

pytestmark = pytest.mark.skipif(
    CAPABILITIES["max_buffer_size"] < 5 * N, reason="the device is too small"
)


@pytest.fixture
def x():
    """Zeros, then 1, 3 and 2."""
    cp.get_default_memory_pool().set_limit(7 << 30)
    x = cp.empty(N, "b")
    x[:-3] = 0
    x[-3:] = cp.asarray([1, 3, 2], "b")
    x[0].get()
    return x


def stored(array):
    """Keeps a slice of it from being all that is computed."""
    cp.cuda.Device().synchronize()
    return array


def ends(array):
    return stored(array)[:3].tolist(), array[-3:].tolist()


def test_maps(x):
    assert ends(x + 2 * x[::-1]) == ([4, 6, 2], [1, 3, 2])
    assert ends(x.reshape(-1, 4)[:, ::-1].copy().ravel()) == ([0, 0, 0], [3, 1, 0])
    assert ends((cp.arange(N) >> 25).astype("b")) == ([0, 0, 0], [64] * 3)
    x[1:] = x[:-1]
    assert ends(x) == ([0, 0, 0], [0, 1, 3])


def test_index_maps(x):
    assert ends(cp.roll(x, 2)) == ([3, 2, 0], [0, 0, 1])
    assert ends(cp.concatenate([x[-1:], x])) == ([2, 0, 0], [1, 3, 2])
    assert ends(cp.pad(x, 2, "wrap")) == ([3, 2, 0], [2, 0, 0])


def test_reductions(x):
    assert (x.sum(), x.argmax(), cp.count_nonzero(x == 0)) == (6, LAST - 1, N - 3)
    for axis in 0, 1:
        assert ends(x.reshape(-1, 1 << 16).max(axis))[1] == [[1, 3, 2], [0, 0, 3]][axis]
    assert (x + 1).mean(dtype="f").item() == pytest.approx(1, 1e-4)


def test_gather_and_scatter(x):
    where = cp.asarray([LAST, 2**31, 7])
    x[where[1:]] = 9
    cp.add.at(x, where, 1)
    assert x[where].tolist() == [3, 10, 10]
    assert x.reshape(-1, 2)[cp.asarray([-1], "i")].tolist() == [[3, 3]]
    assert ends(cp.asarray([5, 6, 7, 8], "b")[x]) == ([5, 5, 5], [6, 8, 8])


def test_scans(x):
    assert ends(x.cumsum(dtype="b"))[1] == [1, 4, 6]
    assert ends(x.reshape(-1, 2).cumsum(0, "b").ravel())[1] == [1, 3, 3]
    assert cp.add.reduceat(x, [0, LAST - 1], dtype="b").tolist() == [1, 5]


def test_more_lines_than_a_launch_has_groups(x):
    lines = x.reshape(-1, 128)
    assert ends(lines.cumsum(1, "b").ravel())[1] == [1, 4, 6]
    assert ends(cp.add.reduceat(lines, [0], 1, "b").ravel())[1] == [0, 0, 6]
    assert ends(x[N % 17 :].reshape(-1, 17).max(1))[1] == [0, 0, 3]


def test_compaction(x):
    assert cp.flatnonzero(x).tolist() == [LAST - 2, LAST - 1, LAST]
    kept = x[x != 3]
    assert (kept.size, ends(kept)[1]) == (N - 1, [0, 1, 2])


def test_sort_and_search(x):
    x[5] = 4
    x.sort()
    assert x[-5:].tolist() == [0, 1, 2, 3, 4]
    assert cp.searchsorted(x, cp.asarray([1, 4], "b")).tolist() == [N - 4, LAST]


def test_sorted_rows(x):
    x.reshape(-1, 8).sort()
    assert ends(x)[1] == [1, 2, 3]


def test_selection(x):
    assert cp.quantile(x, 1.0, method="lower") == 3 and cp.median(x) == 0
    x.partition(LAST - 1)
    assert x[-2:].tolist() == [2, 3]


def test_counts(x):
    assert cp.bincount(x).tolist() == [N - 3, 1, 1, 1]


def test_coordinates_and_sets(x):
    assert cp.argwhere(x.reshape(-1, 2) == 3).tolist() == [[N // 2 - 1, 0]]
    assert cp.unique(x).tolist() == [0, 1, 2, 3]


def test_writes_through_a_mask(x):
    x[x > 1] = 7
    x[2**31 + 1 :: 2**15] = cp.asarray([4, 5], "b")
    assert (x[2**31 + 1], ends(x)[1]) == (4, [1, 7, 7])


IMAGES = {
    "maximum": lambda nd, a: nd.maximum_filter(a, 3),
    "median": lambda nd, a: nd.median_filter(a, 3),
    "weights": lambda nd, a: nd.correlate1d(a, [1, 2, 4]),
    "dilation": lambda nd, a: nd.binary_dilation(a),
    "shift": lambda nd, a: nd.shift(a, 1, order=0),
}


@pytest.mark.parametrize("name", IMAGES)
def test_images(x, name):
    image, corner = x.reshape(-1, 1 << 16), sample((9, 9), "b")
    image[-9:, -9:] = cp.asarray(corner)
    expected = IMAGES[name](scipy.ndimage, corner)
    assert_matches(stored(IMAGES[name](ndimage, image))[-5:, -5:], expected[-5:, -5:])


def test_a_filter_along_one_line(x):
    assert ends(ndimage.maximum_filter1d(x, 3))[1] == [3, 3, 3]


def test_products():
    cp.get_default_memory_pool().free_all_blocks()
    cp.get_default_memory_pool().set_limit(9 << 30)
    a, b = (
        sample((N >> 16, 20), "b").astype("f") // 32,
        sample((20, 1 << 16), "b").astype("f") // 32,
    )
    product = stored(cp.asarray(a) @ cp.asarray(b))
    assert_matches(product[-2:], a[-2:] @ b)
    for left, right, expected in (product, b.T, a @ (b @ b.T)), (product.T, a, b.T @ (a.T @ a)):
        assert_matches(left @ cp.asarray(right), expected, ulps=500, scale=abs(expected).max())


def test_random_numbers():
    values = stored((cp.random.default_rng(0).random(N, dtype="f") * 100).astype("b"))
    first, last = values[: 1 << 16].get(), values[2**31 :].get()
    assert abs(last.mean() - 49.5) < 1 and (first == last).mean() < 0.02


def test_transfers(x):
    host = x.get()
    assert host[-3:].tolist() == [1, 3, 2]
    host[-2] = 7
    x.set(host)
    assert ends(x)[1] == [1, 7, 2]


def test_users_kernels(x):
    mirror = cp.ElementwiseKernel("raw T x", "T y", "y = x[_ind.size() - 1 - i]")
    assert ends(mirror(x, size=N)) == ([2, 3, 1], [0, 0, 0])
    squares = cp.ReductionKernel("T x", "int64 y", "x * x", "a + b", "y = a", "0")
    assert squares(x) == 14
    source = "__global__ void k(char *x) { x[(size_t)blockIdx.x * blockDim.x + threadIdx.x]++; }"
    cp.RawKernel(source, "k")((N // 256,), (256,), (x,))
    assert ends(x) == ([1, 1, 1], [2, 4, 3])


@pytest.mark.parametrize("place", ["at the end", "spread out"])
def test_transforms_factors_and_orders_of_a_view(place):
    """Their whole results would not fit. A CPU never backs the memory that is not touched."""
    host = sample((96, 96), "f") + 50 * np.eye(96, dtype="f")
    cp.get_default_memory_pool().free_all_blocks()
    cp.get_default_memory_pool().set_limit(9 << 30)
    memory = cp.empty(N + (1 << 25), "f")
    if place == "at the end":
        a = memory[-host.size :].reshape(96, 96)
    else:
        a = memory[: memory.size // 96 * 96].reshape(96, -1)[:, -96:]
    a.set(host)
    routines = "matmul linalg.solve fft.fft2 fft.rfft2 linalg.inv linalg.cholesky linalg.eigvalsh"
    for routine in [*routines.split(), "sort", "argsort", "cumsum"]:
        count = 2 if routine in ("matmul", "linalg.solve") else 1
        ours, theirs = (operator.attrgetter(routine)(xp) for xp in (cp, np))
        expected = theirs(*[host] * count)
        assert_matches(ours(*[a] * count), expected, ulps=200, scale=abs(expected).max())
    for routine in "spline_filter", "distance_transform_edt":
        expected = getattr(scipy.ndimage, routine)(np.maximum(host, 0))
        a.set(np.maximum(host, 0))
        assert_matches(getattr(ndimage, routine)(a), expected, ulps=200, scale=50)
    assert_matches(ndimage.label(a)[0], scipy.ndimage.label(host > 0)[0])
