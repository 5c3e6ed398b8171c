"""The factorisations and solvers of `clpy.linalg`, judged by their residuals and by NumPy's."""

import numpy as np
import pytest
from support import assert_matches, masked, run_code, sample

import clpy as cp
import clpyx
from clpyx.scipy.linalg import solve_triangular

# Building kernels is slow on some drivers, so only one real and one complex dtype run everywhere.
CODES = "fDdF"
inexact = pytest.mark.parametrize(
    "code", [*(pytest.param(code, marks=pytest.mark.portable) for code in CODES[:2]), *CODES[2:]]
)

SQUARE = [(1, 1), (5, 5), (32, 32), (33, 33), (150, 150), (2, 3, 7, 7), (3, 70, 70), (300, 4, 4)]


def adjoint(a):
    return a.conj().mT


def assert_near(actual, expected, like, roundings=8):
    """Within a few roundings for each row of `like`, relative to the largest expected value."""
    bound = roundings * max(like.shape[-2:]) * np.finfo(like.dtype).eps
    assert actual.shape == expected.shape
    assert np.abs(actual - expected).max(initial=0) <= bound * np.abs(expected).max(initial=0)


def assert_orthonormal(q):
    identity = np.broadcast_to(np.eye(q.shape[-1]), (*q.shape[:-2], *q.shape[-1:] * 2))
    assert_near(adjoint(q) @ q, identity, q)


def assert_solves(a, x, b):
    """The backward error, which a stable method keeps small however ill-conditioned `a` is."""
    assert x.dtype == a.dtype
    bound = 4 * np.finfo(a.dtype).eps * (np.abs(a) @ np.abs(x)).max(axis=-2, keepdims=True)
    assert (np.abs(a.astype("D") @ x - b) <= bound * a.shape[-1] ** 0.5).all()


def get(results):
    return [each.get() for each in results]


@inexact
def test_solve_inv_and_det(code):
    for shape in SQUARE:
        a = sample(shape, code)
        on_device = cp.asarray(a)
        for columns in (1, 37):
            b = sample((*shape[:-1], columns), code, seed=1)
            assert_solves(a, cp.linalg.solve(on_device, cp.asarray(b)).get(), b)
        assert_solves(a.mT, cp.linalg.inv(on_device.mT).get(), np.eye(shape[-1]))
        for ours, theirs in zip(cp.linalg.slogdet(on_device), np.linalg.slogdet(a), strict=True):
            assert_matches(ours, theirs, ulps=10_000, scale=1)
        assert_matches(on_device, a)


@pytest.mark.parametrize("count", [1, 300])
def test_pivoting_and_singular_matrices(count):
    cases = [[[0, 1, 0], [0, 0, 2], [4, 0, 0]], [[3, 7, 1], [1, 5, 9], [3, 7, 1]], np.zeros((3, 3))]
    a = cp.asarray(np.tile(np.array(cases, "f"), (count, 1, 1)))
    assert_matches(cp.linalg.det(a), np.array([8, 0, 0] * count, "f"), ulps=4)
    assert cp.isfinite(cp.linalg.inv(a)).all((1, 2)).tolist() == [True, False, False] * count
    with clpyx.errstate(linalg="raise"):
        assert cp.linalg.inv(a[::3])[0].tolist() == [[0, 0, 0.25], [1, 0, 0], [0, 0.5, 0]]
        assert cp.linalg.slogdet(a).logabsdet[-1] == -np.inf
        with pytest.raises(np.linalg.LinAlgError, match="Singular"):
            cp.linalg.solve(a, a)


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [((4, 4), (4,)), ((2, 4, 4), (4,)), ((4, 4), (2, 3, 4, 5)), ((2, 1, 4, 4), (3, 4, 2))],
)
def test_solve_broadcasts(a_shape, b_shape):
    a, b = sample(a_shape, "f") + 9 * np.eye(4, dtype="f"), sample(b_shape, "F")
    x = cp.linalg.solve(cp.asarray(a), cp.asarray(b))
    assert_matches(x, np.linalg.solve(a, b), ulps=50, scale=1)


@inexact
@pytest.mark.parametrize("lower", [False, True])
def test_triangular_solves(code, lower):
    a, b = sample((2, 70, 70), code) / 40 + np.eye(70, dtype=code) * 2, sample((2, 70, 19), code)
    triangle = np.tril(a) if lower else np.triu(a)
    for trans, used in enumerate([triangle, triangle.mT, adjoint(triangle)]):
        assert_solves(used, solve_triangular(cp.asarray(a), cp.asarray(b), trans, lower).get(), b)
    x = solve_triangular(cp.asarray(a[0]), cp.asarray(b[0, :, 0]), lower=lower, unit_diagonal=True)
    np.fill_diagonal(triangle[0], 1)
    assert_solves(triangle[0], x.get()[:, None], b[0, :, :1])


@inexact
def test_cholesky(code):
    for shape in [*SQUARE, (600, 600)]:
        root = sample(shape, code)
        a = root @ adjoint(root) + np.eye(shape[-1], dtype=code)
        unread = np.triu(np.full(shape, np.nan, code), 1)
        factor = cp.linalg.cholesky(cp.asarray(a + unread)).get()
        assert (factor == np.tril(factor)).all()
        assert_near(factor @ adjoint(factor), a, a, roundings=2)
        if shape[-1] < 10:
            upper = cp.linalg.cholesky(cp.asarray(a + unread.mT), upper=True)
            assert_near(upper.get(), adjoint(factor), a, roundings=200)


def test_cholesky_of_an_indefinite_matrix():
    a = cp.asarray([[[4, 2], [2, 5]], [[1, 2], [2, 1]]], "f")
    assert cp.isnan(cp.linalg.cholesky(a)).any((1, 2)).tolist() == [False, True]
    with clpyx.errstate(linalg="raise"), pytest.raises(np.linalg.LinAlgError, match="definite"):
        cp.linalg.cholesky(a)


@inexact
def test_qr(code):
    for shape in [(1, 1), (7, 3), (3, 7), (100, 70), (40, 90), (2, 3, 35, 34), (300, 4, 3)]:
        a = sample(shape, code)
        for mode in ("reduced", "complete"):
            q, r = get(cp.linalg.qr(cp.asarray(a), mode))
            assert_orthonormal(q)
            assert_near(q @ r, a, a)
            assert_near(r, np.linalg.qr(a, mode).R, a)
        raw = get(cp.linalg.qr(cp.asarray(a), "raw"))
        for ours, theirs in zip(raw, np.linalg.qr(a, "raw"), strict=True):
            assert_near(ours, theirs, a, roundings=100)


def awkward_matrices(code):
    """Of low rank, with repeated or graded values, and near the ends of the range."""
    a, info = sample((6, 6), code), np.finfo(code)
    grades = 10.0 ** -np.arange(0, 18, 3)
    low_rank = [0 * a, np.ones((6, 6)), a[:, :2] @ a[:2], np.eye(6, k=1)]
    scaled = [a * (info.max / 100), a * (info.smallest_normal * 1000), a * grades * grades[:, None]]
    return np.array([*low_rank, np.eye(6), np.eye(6)[::-1], *scaled], code)


@inexact
def test_eigh(code):
    shapes = [(1, 1), (2, 2), (3, 3), (300, 4, 4), (2, 2, 17, 17), (32, 32), (2, 40, 40)]
    for a in [*(sample(shape, code) for shape in shapes), *awkward_matrices(code)]:
        for triangle, source in [("L", a), ("U", adjoint(a))]:
            lower = np.tril(source, -1)
            hermitian = lower + adjoint(lower) + np.triu(np.tril(a.real))
            values, vectors = get(cp.linalg.eigh(cp.asarray(a), triangle))
            assert_near(values, np.linalg.eigvalsh(a, triangle), a, roundings=2)
            assert_orthonormal(vectors)
            assert_near(vectors * values[..., None, :] @ adjoint(vectors), hermitian, a)
            assert_near(cp.linalg.eigvalsh(cp.asarray(a), triangle).get(), values, a)


@inexact
def test_svd(code):
    shapes = [(1, 1), (5, 1), (2, 9), (300, 3, 3), (2, 32, 32), (200, 17), (1100, 2), (2, 33, 40)]
    for a in [*(sample(shape, code) for shape in shapes), *awkward_matrices(code)]:
        for full_matrices in (False, True):
            u, s, vh = get(cp.linalg.svd(cp.asarray(a), full_matrices))
            expected, k = np.linalg.svd(a, full_matrices), s.shape[-1]
            assert (u.shape, vh.shape) == (expected.U.shape, expected.Vh.shape)
            assert_near(s, expected.S, a, roundings=2)
            assert_orthonormal(u)
            assert_orthonormal(adjoint(vh))
            assert_near(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a, a)
        assert_near(cp.linalg.svdvals(cp.asarray(a)).get(), s, a)


def test_eig():
    a = sample((2, 5, 5), "f")
    values, vectors = get(cp.linalg.eig(cp.asarray(a)))
    assert_near(a @ vectors, vectors * values[:, None], a)
    assert_matches(cp.linalg.eigvals(cp.eye(2, dtype="f")), np.ones(2, "F"))


@pytest.mark.parametrize("order", [3, 40])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("name", ["eigvalsh", "eigvals", "svdvals"])
def test_a_matrix_that_is_not_finite_spoils_only_its_own_spectrum(name, bad, order):
    a = sample((2, order, order), "f")
    a[1, 2, 1] = bad
    routine = getattr(cp.linalg, name)
    assert cp.isnan(routine(cp.asarray(a))).sum(1).tolist() == [0, order]
    with clpyx.errstate(linalg="raise"), pytest.raises(np.linalg.LinAlgError, match="converge"):
        routine(cp.asarray(a))


@pytest.mark.parametrize("name", ["inv", "det", "qr", "cholesky"])
def test_nan_reaches_the_result(name):
    a = np.eye(40, dtype="f")
    a[35, 2] = np.nan
    result = getattr(cp.linalg, name)(cp.asarray(a))
    assert cp.isnan(result[-1] if name == "qr" else result).any()


@pytest.mark.parametrize("shape", [(0, 0), (2, 0, 0), (0, 3, 3), (0, 40, 40), (3, 0), (2, 0, 3)])
def test_empty_matrices(shape):
    names = ["qr", "svd", "pinv"]
    if shape[-1] == shape[-2]:
        names += ["inv", "slogdet", "cholesky", "eigh"]
    for name in names:
        ours, theirs = (getattr(xp.linalg, name)(xp.zeros(shape, "f")) for xp in (cp, np))
        pairs = zip(ours, theirs, strict=True) if isinstance(ours, tuple) else [(ours, theirs)]
        for pair in pairs:
            assert_matches(*pair)


def test_only_large_spectra_leave_the_device_and_the_profile_says_so():
    large, narrow = cp.asarray(sample((50, 50), "f")), cp.asarray(sample((50, 32), "f"))
    with cp.profile() as profile:
        results = [cp.linalg.inv(large), cp.linalg.qr(large), cp.linalg.pinv(narrow)]
        results += [cp.linalg.cholesky(large), cp.linalg.eigh(narrow[:32]), cp.linalg.det(large)]
    assert (profile.downloads, profile.host_calls) == (0, [])
    with cp.profile() as profile:
        cp.linalg.pinv(large)
    assert profile.host_calls == ["linalg.svd"]
    assert "on host    1x linalg.svd" in str(profile)


def test_single_precision_needs_no_float64():
    code = """
        a = cp.asarray([[5, 1j], [-1j, 5]], "F")
        names = "inv det cholesky pinv norm cond matrix_rank eigvals eigvalsh".split()
        print(all(cp.isfinite(getattr(cp.linalg, name)(a)).all() for name in names))
    """
    assert run_code(code, CLPY_MASK=masked("fp64=0")) == "True"
