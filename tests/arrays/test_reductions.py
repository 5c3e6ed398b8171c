import numpy as np
import pytest
from support import LARGE, assert_like_numpy, assert_matches, every_dtype, sample

import clpy as cp

pytestmark = pytest.mark.portable

EXACT = ["max", "min", "argmax", "argmin", "any", "all"]


@every_dtype
def test_every_reduction_of_every_dtype(dtype):
    host = sample((5, 67), dtype)
    device = cp.asarray(host)
    wide = host.astype(np.result_type(dtype, "f")) if dtype.kind == "f" else host
    for axis in (None, 0):
        results = {
            name: getattr(device, name)(axis) for name in [*EXACT, "sum", "mean", "var", "std"]
        }
        cp.cuda.Device().synchronize()
        for name, actual in results.items():
            expected = getattr(wide, name)(axis).astype(getattr(host, name)(axis).dtype)
            assert_matches(actual, expected, 0 if name in EXACT else 16, scale=20)
    assert_matches(device.prod(0), wide.prod(0).astype(host.prod(0).dtype), ulps=16)


SHAPES = [
    (300_001,),
    (3, 100_003),
    (100_003, 3),
    (517, 531),
    (37, 5, 1999),
    (4099, 2, 33),
    (1, 70_001, 1),
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_long_short_thin_and_wide(shape):
    def compute(xp, x):
        axes = [None, *range(x.ndim), (0, -1)][: 2 * x.ndim]
        return [x.sum(axis) for axis in axes] + [x.argmax(axis) for axis in axes[: x.ndim + 1]]

    assert_like_numpy(compute, sample(shape, "i"))


def test_views_are_reduced_in_place():
    def compute(xp, x):
        views = x.T, x[::-1, 1::2], x.transpose(1, 0, 2)[:, ::3], x[:, :1, ::-2]
        return [f for v in views for f in (v.sum((0, 2), keepdims=True), v.argmin(), v.max(1))]

    assert_like_numpy(compute, sample((13, 9, 21), "h"))


def test_long_float32_sums_stay_accurate():
    tenth = cp.full(1 << 24, 0.1, "f")
    for total in (
        tenth.sum(),
        tenth.reshape(-1, 16).sum(0).sum(),
        tenth.reshape(2, -1).sum(1).sum(),
    ):
        assert float(total) == pytest.approx(0.1 * (1 << 24), rel=5e-5)


def test_variance_survives_a_large_mean():
    assert_like_numpy(lambda xp, x: x.var(ddof=1), 1e4 + sample(1000, "f"), ulps=100)


@pytest.mark.parametrize("size", [3, LARGE + 3])
def test_nan_wins_and_the_first_of_equals_wins(size):
    host = np.full(size, -np.inf, "f")
    assert_like_numpy(lambda xp, x: [getattr(x, name)() for name in EXACT], host)
    host[[0, -2, -1]] = 1, np.nan, np.nan
    assert_like_numpy(lambda xp, x: [getattr(x, name)() for name in EXACT], host)


def test_empty_arrays():
    empty = cp.empty((0, 3), "f")
    assert empty.sum(0).tolist() == [0, 0, 0]
    assert (empty.prod().item(), empty.all().item(), empty.any().item()) == (1, True, False)
    assert empty.max(1).shape == (0,)
    assert np.isnan(empty.mean().item())
    for reduce in (empty.max, empty.argmin):
        with pytest.raises(ValueError, match="zero-size"):
            reduce()


def test_a_numpy_array_is_left_to_numpy():
    assert type(cp.sum(np.arange(4), keepdims=True)) is np.ndarray and cp.max(np.arange(4)) == 3
    with pytest.raises(TypeError, match="asarray"):
        cp.sum([1, 2])


def test_parameters():
    a, out = cp.asarray([[200, 100], [3, 4]], "B"), cp.empty(2, "f")
    assert a.sum(1, dtype="B").tolist() == [44, 7]
    assert cp.sum(a, axis=0, out=out) is out and out.tolist() == [203, 104]
    assert a.sum(()).tolist() == a.tolist()
    assert a.sum().shape == () and a.max(keepdims=True).shape == (1, 1)
    assert cp.bitwise_or.reduce(a).tolist() == [203, 100]
    with pytest.raises(cp.exceptions.AxisError):
        a.sum(2)
    with pytest.raises(ValueError, match="duplicate"):
        a.sum((0, -2))
    with pytest.raises(ValueError, match="shape"):
        a.sum(out=out)
