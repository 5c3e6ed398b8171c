"""`ufunc.at`, `ufunc.reduceat` and histograms."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches, every_dtype, sample

import clpy as cp
import clpyx

pytestmark = pytest.mark.portable


def indices(extent, shape):
    return np.random.default_rng(2).integers(-extent, extent, shape)


def at(name):
    def compute(xp, a, where, values):
        getattr(xp, name).at(a[1:], where, values)
        return a

    return compute


@every_dtype
def test_every_dtype_adds_at_repeated_indices(dtype):
    values = (sample(3000, "uint8") % 2).astype(dtype)
    assert_like_numpy(at("add"), np.zeros(14, dtype), indices(13, 3000), values)


@pytest.mark.parametrize(
    "name", ["subtract", "multiply", "maximum", "minimum", "bitwise_xor", "remainder"]
)
def test_other_ufuncs_at(name):
    a, values = sample((8, 3), "int32") * 99, sample((40, 3), "int32", seed=1) | 1
    assert_like_numpy(at(name), a, indices(7, 40), values)


def test_nan_wins_a_maximum_at():
    values = np.array([1, np.nan, 2, 3], "float32")
    assert_like_numpy(at("maximum"), np.zeros(3, "float32"), np.array([0, 0, 0, 1]), values)


def test_a_large_target_and_one_value():
    size = 400_000
    assert_like_numpy(at("add"), sample(size + 1, "int32"), indices(size, size), np.int32(3))


def test_at_with_slices_masks_and_overlap():
    def compute(xp, a):
        xp.add.at(a, (slice(1, None), 0), 5)
        xp.add.at(a, a > 0, 7)
        xp.add.at(a, a < 0, a[a < 0])
        xp.add.at(a, (slice(None), [1, 1, 0]), a)
        return a

    assert_like_numpy(compute, sample((4, 3), "int32"))


def test_the_scatter_routines():
    a = cp.zeros((3, 2), "float32")
    for row, routine in zip(
        a, [clpyx.scatter_add, clpyx.scatter_max, clpyx.scatter_min], strict=True
    ):
        routine(row, [0, 0, 1], cp.array([2, 3, -1], "float32"))
    assert a.tolist() == [[5, -1], [3, 0], [0, -1]]


@pytest.mark.parametrize("name", ["add", "maximum", "subtract"])
@pytest.mark.parametrize("shape", [(9,), (5000,), (3000, 600), (3, 40, 2)])
def test_reduceat(name, shape):
    axis = len(shape) // 3
    starts = np.array([0, 4, 4, 2, 7, shape[axis] // 2])
    assert_like_numpy(
        lambda xp, a, i: getattr(xp, name).reduceat(a, i, axis), sample(shape, "int16"), starts
    )


def test_a_long_stretch_is_summed_accurately():
    total = cp.add.reduceat(cp.full(1 << 20, 0.1, "float32"), [0])
    assert float(total[0]) == pytest.approx(0.1 * (1 << 20), rel=1e-4)


@pytest.mark.parametrize(("size", "bins"), [(0, 1), (50, 200), (100_000, 7), (100_000, 30_000)])
def test_bincount(size, bins):
    x = np.abs(indices(bins, size))
    assert_like_numpy(lambda xp, x: [xp.bincount(x), xp.bincount(x[::2], minlength=9)], x)
    if size:
        assert_like_numpy(lambda xp, x, w: xp.bincount(x, w), x, sample(size, "int8"))


@pytest.mark.parametrize(
    "options",
    [{}, {"bins": 1000}, {"bins": 7, "range": (-1, 0.4)}, {"bins": np.float32([-3, 0, 0, 1, 4])}],
)
def test_histogram_puts_values_on_edges_in_the_right_bins(options):
    x = sample(100_000, "float32")
    edges = np.histogram_bin_edges(x, **options)
    x = np.concatenate([x, edges, np.nextafter(edges[1:], -9), np.nextafter(edges[:-1], 9)])
    assert_like_numpy(lambda xp, x: xp.histogram(x, **options), x)


def test_histogram_ignores_what_is_not_finite_or_outside():
    x = np.array([np.nan, np.inf, -np.inf, 1e30, 0, 1], "float32")
    assert_like_numpy(lambda xp, x: xp.histogram(x, 2, (0, 1)), x)


def test_weights_density_and_more_dimensions():
    def compute(xp, points, w):
        totals, edges = xp.histogramdd(points, (2, 3, 4), density=True, weights=w)
        return [
            *xp.histogram(points[:, 0], weights=w, density=True),
            *xp.histogram2d(points[:, 0], points[:, 1], 5, [(-1, 1), (0, 9)]),
            totals,
            *edges,
        ]

    assert_like_numpy(compute, sample((500, 3), "float64"), sample(500, "float64") + 5, ulps=64)


@pytest.mark.parametrize("right", [False, True])
def test_digitize(right):
    def compute(xp, x, bins):
        return [xp.digitize(x, edges, right) for edges in (bins, bins[::-1], bins[:1])]

    assert_like_numpy(compute, sample((5, 40), "int8") // 9, np.array([-7, 0, 0, 3, 8]))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: cp.add.at(a, [0, 1], a), ValueError, "broadcast"),
        (lambda a: cp.add.at(a, [0]), ValueError, "second operand"),
        (lambda a: cp.bitwise_or.at(a, [0], 1), TypeError, "no loop"),
        (lambda a: cp.add.reduceat(a, [[0]]), ValueError, "one dimension"),
        (lambda a: cp.add.reduceat(a[:0], [0]), IndexError, "empty"),
        (lambda a: cp.bincount(a), TypeError, "integers"),
        (lambda a: cp.bincount(-a.astype("i")), ValueError, "negative"),
        (lambda a: cp.histogram(a, 0), ValueError, "positive"),
        (lambda a: cp.histogram(a / 0), ValueError, "not finite"),
        (lambda a: cp.histogram(a, [2, 1]), ValueError, "monotonically"),
    ],
)
def test_bad_arguments_are_refused(call, error, message):
    a = cp.ones(3, "float32")
    with pytest.raises(error, match=message):
        call(a)
    assert_matches(a, np.ones(3, "float32"))
