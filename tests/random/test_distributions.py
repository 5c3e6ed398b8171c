"""Each distribution against NumPy's samples or a closed form. All seeds are fixed."""

import math

import numpy as np
import pytest

import clpy as cp
import clpyx

SIZE = 200_000
FLOATS = "fd"
portable = pytest.mark.portable

CONTINUOUS = {
    "random": [()],
    "uniform": [(-3, 5)],
    "normal": [(2, 3)],
    "lognormal": [(0.5, 0.7)],
    "exponential": [(2.5,)],
    "standard_cauchy": [()],
    "laplace": [(1, 2)],
    "logistic": [(1, 2)],
    "gumbel": [(1, 2)],
    "rayleigh": [(3,)],
    "weibull": [(0.5,), (4,)],
    "pareto": [(0.8,), (30,)],
    "power": [(0.4,), (5,)],
    "triangular": [(-1, 0, 3), (0, 0, 1), (0, 1, 1)],
    "wald": [(1, 3), (100, 0.1), (1, 1e4)],
    "vonmises": [(0, 0), (1, 0.4), (3, 0.6), (-8, 5), (0, 1e5)],
    "gamma": [(0.1, 1), (0.99, 2), (1, 1), (3.5, 2), (1e6, 1)],
    "beta": [(0.2, 0.5), (2, 5), (0.1, 30), (500, 700)],
    "chisquare": [(1,), (7.5,)],
    "noncentral_chisquare": [(0.5, 2), (3, 0), (4, 300)],
    "f": [(1, 3), (20, 7)],
    "noncentral_f": [(2, 3, 4)],
    "standard_t": [(1,), (4.5,)],
}
DISCRETE = {
    "poisson": [(0,), (0.3,), (9.9,), (10,), (37.4,), (1e4,), (1e9,)],
    "binomial": [(0, 0.5), (7, 1), (5, 0.3), (20, 0.5), (60, 0.8), (10**6, 4e-6), (10**9, 0.37)],
    "negative_binomial": [(0.7, 0.2), (50, 0.6), (3, 1)],
    "geometric": [(1,), (0.6,), (1e-4,)],
    "logseries": [(0.1,), (0.999,)],
    "zipf": [(1.3,), (2,), (12,)],
    "hypergeometric": [
        (1, 1, 1),
        (5, 10, 15),
        (0, 4, 2),
        (3, 1000, 40),
        (30, 20, 41),
        (10**8, 3 * 10**8, 10**7),
    ],
}


def assert_same_distribution(ours, theirs):
    """A two-sample Kolmogorov-Smirnov test that fails by chance once in 100,000."""
    ours, theirs = np.sort(ours), np.sort(theirs)
    points = np.concatenate([ours, theirs])
    gaps = ours.searchsorted(points, "right") - theirs.searchsorted(points, "right")
    assert abs(gaps).max() < math.sqrt(len(ours) * math.log(2e5))


def assert_frequencies(counts, chances):
    """A chi-squared test at five standard deviations, over the cells that expect enough."""
    expected = counts.sum() * np.asarray(chances, float)
    common = expected > 20
    cells = common.sum()
    assert ((counts - expected)[common] ** 2 / expected[common]).sum() < cells + 5 * (
        2 * cells
    ) ** 0.5 + 5
    rare = expected[~common].sum()
    assert counts[~common].sum() <= rare + 6 * rare**0.5


def check(name, parameters, dtype):
    ours = getattr(cp.random.RandomState(1), name)(*parameters, size=SIZE, dtype=dtype)
    theirs = getattr(np.random.default_rng(2), name)(*parameters, size=SIZE)
    assert ours.dtype == dtype
    assert_same_distribution(ours.get(), theirs.astype(dtype))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[portable] * (x in ("normal", "gamma"))) for x in CONTINUOUS]
)
def test_continuous(name, dtype):
    for parameters in CONTINUOUS[name]:
        check(name, parameters, dtype)


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[portable] * (x in ("poisson", "binomial"))) for x in DISCRETE]
)
def test_discrete(name):
    for parameters in DISCRETE[name]:
        check(name, parameters, "l")


@pytest.mark.parametrize(
    ("name", "parameters", "chance"),
    [
        ("poisson", (12.5,), lambda k: math.exp(-12.5) * 12.5**k / math.factorial(k)),
        ("binomial", (45, 0.25), lambda k: math.comb(45, k) * 0.25**k * 0.75 ** (45 - k)),
        (
            "hypergeometric",
            (70, 90, 60),
            lambda k: math.comb(70, k) * math.comb(90, 60 - k) / math.comb(160, 60),
        ),
    ],
)
def test_rejection_gives_the_exact_chances(name, parameters, chance):
    values = getattr(cp.random.default_rng(3), name)(*parameters, size=2_000_000).get()
    assert_frequencies(np.bincount(values, minlength=60), list(map(chance, range(60))))


@pytest.mark.parametrize("dtype", FLOATS)
def test_normal_tails_and_independence(dtype):
    rng, edges = cp.random.default_rng(4), np.arange(-7, 7.1, 0.25)
    x, y = (rng.standard_normal(2_000_000, dtype).get() for _ in range(2))
    chances = np.diff([math.erf(edge / 2**0.5) / 2 for edge in edges])
    assert_frequencies(np.histogram(x, edges)[0], chances)
    for a, b in (x, y), (x[1:], x[:-1]), (x**2, y**2):
        assert abs(np.corrcoef(a, b)[0, 1]) < 5 / len(a) ** 0.5


def test_large_counts_keep_their_low_bits():
    values = cp.random.RandomState(0).poisson(2.0**32, SIZE).get()
    assert_frequencies(np.bincount(values % 16), [1 / 16] * 16)


@pytest.mark.parametrize("dtype", "?bBhHiIqQ")
def test_integers_cover_a_whole_dtype(dtype):
    low, high = (0, 1) if dtype == "?" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    ours, theirs = (
        xp.random.default_rng(5).integers(low, high, SIZE, dtype, endpoint=True) for xp in (cp, np)
    )
    assert ours.dtype == dtype
    assert_same_distribution(ours.get(), theirs)


def test_integers_are_unbiased_where_a_remainder_would_not_be():
    values = cp.random.RandomState(6).randint(3 << 62, size=SIZE, dtype="Q").get()
    for part in values >> 62, values % 3:
        assert_frequencies(np.bincount(part.astype(int)), [1 / 3] * 3)


@pytest.mark.parametrize("move", [list, np.array, cp.array])
def test_parameters_broadcast(move):
    state = cp.random.RandomState(7)
    values = state.randint(move([[-5], [0]]), move([1, 3, 2**40]), (4000, 2, 3)).get()
    assert (values.min(0)[:, :2] == [[-5], [0]]).all() and (values.max(0)[:, :2] == [0, 2]).all()
    assert state.normal(move([[0], [9]]), move([1, 2, 3]), dtype="f").shape == (2, 3)
    means = state.poisson(move([1, 50, 3000]), (4000, 3)).get().mean(0)
    np.testing.assert_allclose(means, [1, 50, 3000], rtol=0.06)
    with pytest.raises(ValueError, match="exceeds the size"):
        state.normal(move([[0], [9]]), size=3, dtype="f")


@pytest.mark.parametrize("alpha", [[0.5, 2, 7], [1e-3, 2e-3, 1e-3]])
def test_dirichlet(alpha):
    values = cp.random.RandomState(8).dirichlet(alpha, SIZE, "f").get()
    np.testing.assert_allclose(values.sum(1), 1, rtol=1e-6)
    mean = np.array(alpha) / sum(alpha)
    np.testing.assert_allclose(values.mean(0, "d"), mean, rtol=0.02)
    np.testing.assert_allclose(values.var(0, "d"), mean * (1 - mean) / (sum(alpha) + 1), rtol=0.03)


def test_multinomial():
    chances = [0.1, 0, 0.25, 0.05, 0.6]
    values = cp.random.RandomState(9).multinomial(200, chances, SIZE).get()
    assert (values.sum(1) == 200).all()
    for column, chance in zip(values.T, chances, strict=True):
        assert_same_distribution(column, np.random.default_rng(0).binomial(200, chance, SIZE))
    assert cp.random.multinomial([3, 4], [[1, 0], [0, 1]]).tolist() == [[3, 0], [0, 4]]
    assert cp.random.multinomial(3, [1.0], 2).tolist() == [[3], [3]]


@pytest.mark.parametrize(
    "cov", [[[4, 1, -1], [1, 2, 0], [-1, 0, 1]], [[1, 1, 0], [1, 1, 0], [0, 0, 0]]]
)
def test_multivariate_normal(cov):
    state = cp.random.RandomState(10)
    values = state.multivariate_normal([1, 2, 3], cov, SIZE, "raise", dtype="f").get()
    np.testing.assert_allclose(values.mean(0, "d"), [1, 2, 3], atol=0.02)
    np.testing.assert_allclose(np.cov(values.T), cov, atol=0.05)


@pytest.mark.parametrize("ridge", [0, 1])
def test_multivariate_normal_in_many_dimensions(ridge):
    ramp = np.linspace(-1, 1, 40)
    cov = np.outer(ramp, ramp) + 0.25 + ridge * np.eye(40)
    state = cp.random.RandomState(10)
    values = state.multivariate_normal(0 * ramp, cov, 40_000, "raise", dtype="f").get()
    np.testing.assert_allclose(np.cov(values.T), cov, atol=0.08)


def test_an_impossible_covariance_gives_no_numbers():
    arguments = [0, 0], [[1, 2], [2, 1]], 3
    with pytest.raises(np.linalg.LinAlgError):
        cp.random.multivariate_normal(*arguments, "raise", dtype="f")
    with pytest.warns(RuntimeWarning, match="semidefinite"):
        assert cp.isnan(cp.random.multivariate_normal(*arguments, "warn", dtype="f")).all()


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("gamma", (-1,), "shape must not be negative"),
        ("beta", (1, [1, 0], None, "f"), "b must be positive"),
        ("binomial", (3, 1.5), "p must be from 0 to 1"),
        ("poisson", (math.nan,), "lam must not be NaN"),
        ("poisson", (1e30,), "lam must be from"),
        ("zipf", (cp.ones(2, "f"),), "a must be above 1"),
        ("triangular", (0, 2, 1, None, "f"), "left <= mode"),
        ("randint", (3, 3), "low must be below high"),
        ("randint", (cp.arange(3), 2), "low must be below high"),
        ("randint", (0, 257, None, "B"), "high is out of bounds"),
        ("multinomial", (3, [0.5, 0.2]), "sum to 1"),
        ("normal", (1j,), "loc must hold real numbers"),
        ("rand", (-1,), "size must not be negative"),
    ],
)
def test_bad_parameters(name, parameters, message):
    with pytest.raises(ValueError, match=message):
        getattr(cp.random, name)(*parameters)


def test_samplers_end_for_any_parameters_on_the_device():
    rng = cp.random.default_rng(0)
    odd = [math.nan, -math.inf, -1, 0, 1e-44, 1e-30, 1, 1 + 2e-7, 1e18, 3e38, math.inf]
    x = cp.array(odd, "f")._broadcast_to((500, len(odd)))
    n = cp.array([-(2**63), -1, 0, 1, 2**40, 2**63 - 1])[:, None, None]
    with clpyx.allow_synchronize(False):
        gamma, angle = rng.standard_gamma(x, dtype="f"), rng.vonmises(0, x, dtype="f")
        counts = rng.poisson(x), rng.zipf(x), rng.hypergeometric(n, n[:, 0], n.ravel())
        successes = rng.binomial(n, x)
    for values in gamma.get(), angle.get():
        assert np.isnan(values[:, :3]).all() and not np.isnan(values[:, 3:]).any()
    assert all((values >= 0).all() for values in counts)
    assert ((successes >= 0) & (successes <= n.clip(0))).all()


def test_out():
    out = cp.empty((3, 4), "f", "F")
    assert cp.random.default_rng(1).random(dtype="f", out=out) is out
    assert out.tolist() == cp.random.default_rng(1).random((3, 4), "f").tolist()
    with pytest.raises(TypeError, match="out must be"):
        cp.random.default_rng(1).standard_normal(out=out)


@pytest.mark.parametrize("population", [4, 2**40])
def test_choices_without_replacement_are_distinct_and_in_any_order(population):
    state = cp.random.RandomState(11)
    chosen = cp.stack([state.choice(population, 4, False) for _ in range(600)]).get()
    assert (
        all(len(set(row)) == 4 for row in chosen) and 0 <= chosen.min() < chosen.max() < population
    )
    assert_frequencies(np.unique(chosen.argsort(), axis=0, return_counts=True)[1], [1 / 24] * 24)


def test_a_sparse_choice_drops_its_repeats():
    chosen = cp.random.RandomState(12).choice(45_000, 10_000, replace=False).get()
    assert len(set(chosen)) == 10_000
    assert_frequencies(np.bincount(chosen // 4500), [0.1] * 10)


def test_weighted_choices():
    state, chances = cp.random.RandomState(13), [0, 0.5, 0, 0.3, 0.2, 0]
    chosen = state.choice(cp.arange(10, 16), (SIZE // 2, 2), p=chances).get()
    assert_frequencies(np.bincount(chosen.ravel() - 10, minlength=6), chances)
    orders = np.array([state.choice(6, 3, False, chances).tolist() for _ in range(300)])
    assert (np.sort(orders) == [1, 3, 4]).all()
    assert_frequencies(np.bincount(orders[:, 0], minlength=6), chances)
    with pytest.raises(ValueError, match="fewer than 4"):
        state.choice(6, 4, False, chances)


def test_shuffling_moves_whole_slices():
    original = np.arange(600).reshape(20, 30)
    for axis in 0, 1:
        a = cp.array(original)
        cp.random.default_rng(14).shuffle(a, axis)
        assert (a.get() != original).any()
        np.testing.assert_array_equal(np.sort(a.get(), axis), original)
        assert a.tolist() == cp.random.default_rng(14).permutation(original, axis).tolist()
