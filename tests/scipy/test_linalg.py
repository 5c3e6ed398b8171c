"""`clpyx.scipy.linalg`. SciPy is the oracle."""

import numpy as np
import pytest
import scipy.linalg
from support import assert_matches, sample

import clpy as cp
from clpyx.scipy import linalg


def check(name, *arguments, ulps=0, **options):
    uploaded = [cp.asarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
    actual = getattr(linalg, name)(*uploaded, **options)
    expected = getattr(scipy.linalg, name)(*arguments, **options)
    if not isinstance(expected, tuple):
        actual, expected = [actual], [expected]
    for ours, theirs in zip(actual, expected, strict=True):
        assert_matches(ours, theirs, ulps, float(np.abs(theirs).max(initial=0)))


@pytest.mark.parametrize("dtype", "dD")
@pytest.mark.parametrize(
    "shape",
    [(2, 1), (5, 5), (2, 7), (7, 2), (70, 70), (90, 40), (40, 90), (20, 90), (3, 4, 6)],
    ids=str,
)
def test_lu(shape, dtype):
    a = sample(shape, dtype)
    check("lu_factor", a[0] if a.ndim > 2 else a, ulps=2000)
    check("lu", a, ulps=2000)
    check("lu", a, ulps=2000, permute_l=True)


@pytest.mark.portable
@pytest.mark.parametrize("trans", [0, 1, 2])
def test_solutions_from_lu(trans):
    a = sample((2, 37, 37), "F")
    turned = [a, a.mT, a.mT.conj()][trans]
    b = sample((2, 37, 3), "F", 1)
    x = linalg.lu_solve(linalg.lu_factor(cp.asarray(a)), cp.asarray(b), trans)
    np.testing.assert_allclose(turned @ x.get(), b, atol=1e-3)
    x = linalg.lu_solve(linalg.lu_factor(cp.asarray(a[0])), cp.asarray(b[0, :, 0]), trans)
    np.testing.assert_allclose(turned[0] @ x.get(), b[0, :, 0], atol=1e-3)


def test_triangular_stacks_broadcast():
    a = sample((2, 1, 3, 3), "d") + 9 * np.eye(3)
    for shape in [(3,), (3, 2), (4, 3, 2)]:
        check("solve_triangular", a, sample(shape, "d"), ulps=16)
    check("solve_triangular", a[0, 0], sample((4, 3, 2), "d"), ulps=16)


def test_lu_of_bad_input():
    with pytest.warns(RuntimeWarning, match="singular"):
        linalg.lu_factor(cp.ones((3, 3)))
    with pytest.raises(ValueError, match="NaN"):
        linalg.lu(cp.full((2, 2), complex("nan")))
    assert [part.shape for part in linalg.lu(cp.ones((3, 0)))] == [(3, 3), (3, 0), (0, 0)]
    identity, b = cp.eye(3), cp.arange(3.0)
    with pytest.raises(ValueError, match="do not fit"):
        linalg.lu_solve((identity, cp.arange(2)), b)
    # Like any index, a pivot wraps.
    assert linalg.lu_solve((identity, cp.array([3_000_002, -2, 2])), b).tolist() == [2, 1, 0]


@pytest.mark.parametrize("dtype", "fdD")
def test_expm(dtype):
    sizes = np.array([0, 1e-3, 0.2, 3]).reshape(4, 1, 1)
    a = (sample((4, 6, 6), dtype) * sizes).astype(dtype)
    for ours, matrix in zip(linalg.expm(cp.asarray(a)), a, strict=True):
        expected = scipy.linalg.expm(matrix.astype("D" if dtype == "D" else "d"))
        assert_matches(ours, expected.astype(dtype), 500, float(abs(expected).max()))


def test_expm_at_the_extremes():
    check("expm", np.array([[-2000.0, 1], [0, 0]]), ulps=2000)
    exact = np.e * np.array([[np.cosh(2), 2 * np.sinh(2)], [np.sinh(2) / 2, np.cosh(2)]])
    assert_matches(linalg.expm(cp.array([[1, 4], [1, 1]])), exact, 16)
    assert cp.isnan(linalg.expm(cp.array([[np.inf, 1], [0, 0]]))).any()


@pytest.mark.parametrize("dtype", "ifD")
def test_matrices_from_vectors(dtype):
    for n in (1, 2, 3, 6, 7):
        a, b = sample(n, dtype), sample(4, dtype, 1)
        for name in ("toeplitz", "hankel"):
            check(name, a)
            check(name, a, b)
        check("circulant", a)
        check("fiedler", a, ulps=2)
        for mode in ("full", "same", "valid"):
            check("convolution_matrix", a, 4, mode)
        if n > 1:
            check("fiedler_companion", a, ulps=4)
            check("leslie", a, a[1:] * 2)
            check("companion", a.astype(np.result_type(a, "d")), ulps=4)
    check("block_diag", sample((2, 3), dtype), a, np.ones((0, 2), dtype), np.array(3, "h"))
    # CuPy's shape, and SciPy's before 1.18.
    assert linalg.fiedler_companion(cp.ones(1, dtype)).shape == (0,)
    check("khatri_rao", sample((2, 3), dtype), sample((4, 3), dtype), ulps=2)


def test_matrices_from_sizes():
    for n in (1, 2, 8):
        check("hadamard", n)
        check("hilbert", n + 1)
        check("helmert", n + 1, ulps=2, full=n == 2)
        for scale in (None, "n", "sqrtn"):
            check("dft", n + 1, scale, ulps=50)
    for wrong in (lambda: linalg.hadamard(6), lambda: linalg.dft(3, "m")):
        with pytest.raises(ValueError):
            wrong()


def test_bandwidth():
    a = np.triu(np.tril(sample((6, 9), "f"), 3), -2)
    for matrix in (a, a.T, np.zeros((3, 3)), np.eye(4, k=2)):
        assert linalg.bandwidth(cp.asarray(matrix)) == scipy.linalg.bandwidth(matrix)
