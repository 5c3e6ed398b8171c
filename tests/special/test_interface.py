"""What is particular to single special functions: dtypes, limits, compositions and errors."""

import pickle

import mpmath as mp
import numpy as np
import pytest
import scipy.special
from support import assert_matches, sample

import clpy as cp
from clpyx.scipy import special


def assert_like_scipy(name, *arrays, rtol=1e-13, atol=0, **options):
    actual = getattr(special, name)(*map(cp.asarray, arrays), **options)
    with np.errstate(all="ignore"):
        expected = getattr(scipy.special, name)(*arrays, **options)
    if not isinstance(actual, tuple):
        actual, expected = [actual], [expected]
    for ours, theirs in zip(actual, expected, strict=True):
        np.testing.assert_allclose(ours.get(), theirs, rtol, atol, strict=True)


@pytest.mark.parametrize(
    "name", ["gamma", "erf", "expit", "ndtri", "entr", "beta", "betainc", "nbdtr"]
)
def test_result_dtypes_are_scipys(name):
    ours, theirs = getattr(special, name), getattr(scipy.special, name)
    # SciPy 1.18 gives float32 for narrow arguments in more of its functions.
    is_older = np.lib.NumpyVersion(scipy.__version__) < "1.18.0"
    for code in "?bhiqefd" if is_older else "iqfd":
        assert (
            ours(*[cp.ones(1, code)] * ours.nin).dtype
            == theirs(*[np.ones(1, code)] * ours.nin).dtype
        )


def test_a_number_beside_float16_keeps_its_precision():
    assert_matches(special.xlogy(cp.ones(1, "e"), 0.1), np.log([0.1]), ulps=4)


def test_functions_fuse_with_their_neighbours():
    x = sample(100_000, float)
    on_device = cp.asarray(x)
    with cp.profile() as profile:
        y = special.ndtr(on_device * 2) + special.i0e(on_device) * special.expit(on_device)
    assert profile.launches == 1
    expected = scipy.special.ndtr(x * 2) + scipy.special.i0e(x) * scipy.special.expit(x)
    assert_matches(y, expected, ulps=64)
    assert_matches(special.ndtr(on_device).sum(), scipy.special.ndtr(x).sum(), ulps=64)


def test_scipys_ufuncs_hand_device_arrays_over():
    result = scipy.special.expit(cp.zeros(2))
    assert_matches(result, [0.5, 0.5])


def test_a_ufunc_takes_out_and_pickles():
    out = cp.empty(2)
    assert pickle.loads(pickle.dumps(special.exp2))(cp.arange(2), out=out) is out
    assert_matches(out, [1.0, 2.0])


@pytest.mark.portable
def test_whole_results_are_exact():
    n = np.arange(23)
    assert_matches(
        special.gamma(cp.asarray(n + 1.0)), np.array([float(mp.factorial(k)) for k in n])
    )
    assert_matches(
        special.binom(50.0, cp.arange(51.0)),
        np.array([float(mp.binomial(50, k)) for k in range(51)]),
    )
    degrees = cp.arange(-4, 5) * 90.0 + 360e6
    assert_matches(special.sindg(degrees), np.array([0.0, 1, 0, -1, 0, 1, 0, -1, 0]))
    assert_matches(abs(special.tandg(degrees + 45)), np.ones(9))


def test_limits_that_scipy_lacks():
    ends = cp.array([np.inf, -np.inf])
    assert_matches(special.j0(ends), [0.0, 0.0])
    assert_matches(special.i1(ends), [np.inf, -np.inf])


def test_oscillations_keep_their_phase_far_out():
    x = np.array([1e10, 1e17, 1e30])
    assert_matches(
        special.j0(cp.asarray(x)), np.array([float(mp.j0(value)) for value in x]), ulps=64
    )


def test_narrow_bells_and_their_inverses():
    a = np.logspace(4, 16, 25)
    # P(a, a) = 1/2 + (1/3 + 1 / 540a - 25 / 6048a^2 - ...) / sqrt(2 pi a), by DLMF 8.12.15.
    expected = 0.5 + (1 / 3 + 1 / (540 * a) - 25 / (6048 * a * a)) / np.sqrt(2 * np.pi * a)
    on_device = cp.asarray(a)
    assert_matches(special.gammainc(on_device, cp.asarray(a)), expected, ulps=64)
    assert_matches(special.gammaincinv(on_device, cp.asarray(expected)), a, ulps=8)
    assert_matches(special.betainc(on_device, on_device, 0.5), np.full(25, 0.5), ulps=16)


def test_an_order_beyond_the_recurrences_is_nan():
    assert_matches(special.yn(cp.array([10**9, 10**9]), cp.array([1.0, 1e12])), [-np.inf, np.nan])


def test_lambertw_on_every_branch():
    random = np.random.default_rng(0)
    sizes = np.concatenate([10 ** random.uniform(-300, 300, 500), random.uniform(0, 4, 1500)])
    turns = np.exp(1j * random.uniform(-np.pi, np.pi, 2000))
    z = np.concatenate([sizes * turns, sizes, -sizes, [0, np.inf, -np.inf, np.nan]])
    assert_like_scipy("lambertw", z, np.array([[0], [1], [-1], [2], [-7], [10**7]]), rtol=1e-12)
    near = -1 / np.e + 10 ** random.uniform(-16, -1, 50) * turns[:50]
    for k in (-1, 0, 1):
        expected = np.array([complex(mp.lambertw(value, k)) for value in near])
        np.testing.assert_allclose(special.lambertw(cp.asarray(near), k).get(), expected, 1e-13)


def test_polygamma_and_multigammaln():
    assert_like_scipy("polygamma", np.arange(6)[:, None], sample(50, float) * 3, rtol=1e-11)
    assert_like_scipy("multigammaln", sample(50, float) + 7, d=5)
    with pytest.raises(ValueError, match="above 2"):
        special.multigammaln(cp.array([2.0, 9.0]), 5)
    with pytest.raises(ValueError, match="whole number"):
        special.multigammaln(3.0, 1.5)


@pytest.mark.parametrize("derivative", [False, True])
def test_spherical_yn(derivative):
    x = np.concatenate([sample(60, float) * 20, [0, 1e-30, -1e-30, np.inf, np.nan]])
    x = x[abs(x) != 1e-30] if derivative else x
    assert_like_scipy("spherical_yn", np.arange(40)[:, None], x, rtol=1e-11, derivative=derivative)


def test_spherical_harmonics():
    n, m = (
        np.array([0, 1, 2, 7, 60, 500])[:, None, None],
        np.array([0, 1, -1, -6, 55, 400])[:, None],
    )
    polar, azimuth = np.linspace(0, np.pi, 19), sample(19, float)
    assert_like_scipy("sph_harm_y", n, m, polar, azimuth, rtol=1e-10, atol=1e-13)
    with pytest.deprecated_call():
        old = special.sph_harm(1, 2, cp.asarray(azimuth), cp.asarray(polar))
    assert_matches(old, scipy.special.sph_harm_y(2, 1, polar, azimuth), ulps=16, scale=1)


def test_harmonics_of_a_high_degree_keep_their_norm():
    n = 3000
    total = (abs(special.sph_harm_y(n, cp.arange(-n, n + 1), 0.4, 1.0)) ** 2).sum()
    assert float(total) == pytest.approx((2 * n + 1) / (4 * np.pi), rel=1e-11)


@pytest.mark.parametrize("axis", [None, 1, (0, 2)])
@pytest.mark.parametrize("name", ["softmax", "log_softmax", "logsumexp"])
def test_sums_of_exponentials(name, axis):
    assert_like_scipy(name, sample((3, 4, 5), float) + 1000, axis=axis, rtol=1e-12)


def test_logsumexp_with_weights_and_infinities():
    a = np.array([[1.0, 2, np.inf], [-np.inf, -np.inf, -np.inf], [800, 801, 3]])
    b = np.array([1.0, -1, 0])
    actual = special.logsumexp(cp.asarray(a), 1, cp.asarray(b), keepdims=True, return_sign=True)
    size = np.log(np.e - 1)
    assert_matches(actual[0], [[1 + size], [-np.inf], [800 + size]], ulps=8)
    assert_matches(actual[1], [[-1.0], [0.0], [-1.0]])
    assert_matches(special.logsumexp(cp.empty((2, 0)), axis=1), [-np.inf, -np.inf])


def test_softmax_of_unsigned_integers_does_not_wrap():
    expected = scipy.special.softmax([1.0, 3.0])
    assert_matches(special.softmax(cp.array([1, 3], "I")), expected, ulps=8)
