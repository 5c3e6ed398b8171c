"""Logic, bits, maths and statistics that are compositions of ufuncs and reductions."""

import warnings

import numpy as np
import pytest
from support import (
    DTYPES,
    assert_like_numpy,
    assert_matches,
    every_dtype,
    masked,
    run_code,
    sample,
)

import clpy as cp

pytestmark = pytest.mark.portable

EDGES = np.array([0, 1e-9, 1, 1 + 1e-6, 1.1, -np.inf, np.inf, np.nan], "f")


def with_nan(dtype):
    values = sample((4, 5), dtype)
    values[[0, 1, 1, 3], [0, 2, 3, 4]] = np.nan
    return values


def test_closeness():
    def compute(xp, x):
        return [
            xp.isclose(x[:, None], x),
            xp.isclose(x[:, None] * 1j, x * 1j, rtol=0.2, equal_nan=True),
            xp.isclose(x, 1),
            xp.allclose(x, x),
            xp.array_equal(x, x, equal_nan=True),
            xp.array_equal(x, x[:2]),
            xp.array_equiv(x[:2], xp.stack([x[:2]] * 2)),
            xp.array_equiv(x, x[:2]),
        ]

    assert_like_numpy(compute, EDGES)
    assert not cp.isclose(cp.array([0], "B"), cp.array([255], "B"), atol=2)


def test_kinds_of_element():
    def compute(xp, x, z):
        return xp.isposinf(x), xp.isneginf(x), xp.iscomplex(z), xp.isreal(z), xp.isreal(x)

    assert_like_numpy(compute, EDGES, np.array([1, 1j], "F"))
    x = cp.ones((2, 2), "f")
    assert cp.isrealobj(x) and cp.iscomplexobj(x * 1j) and cp.isfortran(x.T)


def test_nothing_equals_none():
    x = cp.arange(2)
    assert (x == None).tolist() == [False] * 2 and (x != "a").tolist() == [True] * 2  # noqa: E711


@pytest.mark.parametrize("bitorder", ["big", "little"])
@pytest.mark.parametrize("axis", [None, 0, -1])
def test_bits(axis, bitorder):
    def compute(xp, x):
        packed = xp.packbits(x, axis, bitorder)
        return packed, xp.unpackbits(packed, axis, bitorder=bitorder)

    assert_like_numpy(compute, sample((11, 16), "b") // 50)


@every_dtype
def test_byteswap(dtype):
    host = sample((3, 4), dtype)
    x = cp.asarray(host)
    assert x.T.byteswap().tobytes() == host.T.byteswap().tobytes()
    x[::2].byteswap(True), host[::2].byteswap(True)
    assert x.tobytes() == host.tobytes()


@pytest.mark.parametrize("dtype", [d for d in DTYPES if d.char in "bBilfdFD"], ids=str)
def test_round(dtype):
    values = np.concatenate([sample(40, dtype), np.array([5, 15, 25, 50], dtype)])
    assert_like_numpy(lambda xp, x: [xp.round(x, k) for k in (-2, -1, 0, 1, 3)], values)


def test_round_keeps_what_a_detour_would_lose():
    assert cp.round(cp.array([2**62 + 11, -(2**63) + 9]), -1).tolist() == [
        round(2**62 + 11, -1),
        round(-(2**63) + 9, -1),
    ]
    huge = np.array([3e38, np.inf, 0], "f")
    assert_matches(cp.round(huge, 5), huge)
    assert_matches(cp.round(np.array([1000.5], "e"), 2), np.array([1000.5], "e"))
    assert cp.round(cp.array([5.0, np.inf], "f"), -400).tolist() == [0, np.inf]


def test_tidying():
    def compute(xp, x):
        in_place = x.copy()
        xp.nan_to_num(in_place, False, 1, 2, 3)
        close = x[:4] + 1e-9j
        return in_place, xp.nan_to_num(x), xp.nan_to_num(x * 1j), xp.real_if_close(close)

    assert_like_numpy(compute, EDGES)


def test_differences():
    def compute(xp, x):
        return [
            xp.diff(x, 2, 0),
            xp.diff(x > 0),
            xp.diff(x, prepend=x[0, 0], append=x),
            xp.ediff1d(x, x[0], x[1, :1]),
            xp.trapezoid(x, dx=0.5),
            xp.trapezoid(x, x[:, 0], axis=0),
            xp.trapezoid(x, x[0][None]),
            xp.unwrap(3 * x),
            xp.unwrap(x, 1.5, 0, period=2),
            xp.unwrap((9 * x).astype("i"), period=6),
        ]

    assert_like_numpy(compute, sample((5, 6), "f"), ulps=8, scale=20)


@pytest.mark.parametrize("edge_order", [1, 2])
def test_gradient(edge_order):
    def compute(xp, y, x):
        both = xp.gradient(y, 0.5, x, edge_order=edge_order)
        return *both, xp.gradient(y, axis=-1, edge_order=edge_order)

    x = np.array([0, 1, 1.5, 4, 5], "f")
    assert_like_numpy(compute, sample((4, 5), "f"), x, ulps=8, scale=20)


@pytest.mark.parametrize("mode", ["valid", "same", "full"])
def test_convolution(mode):
    def compute(xp, z):
        pairs = [(z[:n], z[-m:]) for n in (1, 4, 7) for m in (1, 2, 4, 5)]
        return [f(a, v, mode) for f in (xp.convolve, xp.correlate) for a, v in pairs]

    assert_like_numpy(compute, np.round(sample(9, "F")))


@pytest.mark.parametrize("points", [-1, 0, 1, 2, 11])
def test_windows(points):
    def compute(xp):
        windows = xp.bartlett, xp.blackman, xp.hamming, xp.hanning
        return [window(points) for window in windows] + [xp.kaiser(points, 8.6)]

    assert_like_numpy(compute, ulps=16, scale=1)


@pytest.mark.parametrize("dtype", "efF")
def test_reductions_that_skip_nan(dtype):
    def compute(xp, x):
        names = "sum prod mean var std max min argmax argmin".split()
        results = [getattr(xp, "nan" + name)(x, axis) for name in names for axis in (None, 1)]
        return [*results, xp.nanvar(x, 0, ddof=1, keepdims=True)]

    assert_like_numpy(compute, with_nan(dtype) / 2, ulps=8, scale=4)


def test_slices_of_only_nan():
    x = cp.array([[np.nan, np.nan], [np.nan, -np.inf]], "f")
    with pytest.warns(RuntimeWarning, match="All-NaN"):
        assert_matches(cp.nanmax(x, 1), np.array([np.nan, -np.inf], "f"))
    assert cp.nanargmax(x, 1).tolist() == [0, 1]
    assert cp.isnan(cp.nanmean(x[0])) and cp.isnan(cp.nanvar(cp.ones(1, "f"), ddof=1))


def test_averages_ranges_and_counts():
    def compute(xp, x):
        weights = abs(x)
        return [
            *xp.average(x, 1, returned=True),
            *xp.average(x, 0, weights[:, 0, 0], True, keepdims=True),
            xp.average(x, weights=weights),
            xp.average(x, (2, 0), weights[:, 0].T),
            xp.ptp(x, (0, 1)),
            xp.count_nonzero(x.astype("i"), -1),
        ]

    assert_like_numpy(compute, sample((2, 3, 4), "f"), ulps=8, scale=4)
    with pytest.raises(ZeroDivisionError):
        cp.average(cp.ones(2, "f"), weights=cp.array([1, -1], "f"))


@pytest.mark.parametrize("dtype", "iF")
def test_covariance(dtype):
    def compute(xp, x, repeats):
        trust = repeats[::-1] / 3
        return [
            xp.cov(x),
            xp.cov(x[0], x[1], bias=True),
            xp.cov(x, x, rowvar=False),
            xp.cov(x, fweights=repeats),
            xp.cov(x, ddof=2, fweights=repeats, aweights=trust),
            xp.corrcoef(x),
            xp.corrcoef(x[0]),
        ]

    assert_like_numpy(compute, sample((3, 5), dtype), [1, 4, 2, 1, 9], ulps=64, scale=100)


COMPOSITIONS = """
    cp.isclose(x, n), cp.allclose(n, n), cp.array_equal(x, x, True), cp.packbits(n), cp.round(x, 2),
    cp.round(n, -1), cp.nan_to_num(x), cp.diff(x), cp.gradient(x, edge_order=2), cp.trapezoid(x),
    cp.unwrap(x), cp.convolve(x[0], x[1]), cp.nanmean(x), cp.nanstd(x, 0), cp.nanargmax(x),
    cp.ptp(x), cp.average(x), cp.count_nonzero(x), cp.corrcoef(x, dtype="f"), x @ x, cp.tril(x),
    cp.cross(x, x), cp.roll(n, 1), cp.tile(x, 2), cp.delete(x, 1, 0), cp.resize(x, 5), cp.diag(x),
    cp.pad(x, 2), cp.pad(n, 2, "mean"), cp.pad(n, 2, "linear_ramp"), cp.pad(x, 2, "reflect"),
    cp.r_[x[0], 1], cp.indices((2, 2)), cp.ravel_multi_index(n, (2, 2, 2)), x.flat[::2],
    cp.linspace(0, 1, 3, dtype="f"), cp.piecewise(x, [x > 0], [1, 2])
"""


def test_compositions_need_no_transfer_and_no_float64():
    code = f"""
        x, n = cp.arange(9, dtype="f").reshape(3, 3), cp.arange(9, dtype="i").reshape(3, 3)
        with cp.profile() as work:
            results = [{" ".join(COMPOSITIONS.split())}]
        print(work.transfers)
    """
    assert run_code(code, CLPY_MASK=masked("fp64=0")) == "0"


def test_old_names_warn():
    x = cp.ones(2, "f")
    for old in (cp.product, cp.round_, cp.row_stack):
        with warnings.catch_warnings(action="error"), pytest.raises(DeprecationWarning):
            old(x)
