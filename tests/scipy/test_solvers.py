"""The solvers of `clpyx.scipy.sparse.linalg`, on dense matrices. SciPy is the oracle."""

from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse.linalg
from support import assert_matches

import clpy as cp
from clpyx.scipy.sparse.linalg import cg, spsolve


def system(dtype):
    real, imaginary = np.random.default_rng(0).standard_normal((2, 12, 13))
    both = (real + 1j * imaginary if dtype == "D" else real).astype(dtype)
    return both[:, 1:] @ both[:, 1:].conj().T + 9 * np.eye(12, dtype=dtype), both[:, 0]


@pytest.mark.parametrize("dtype", "fD")
def test_conjugate_gradients(dtype):
    a, b = system(dtype)
    for options in ({"maxiter": 3}, {"rtol": 1e-2, "x0": b}, {"M": np.diag(1 / a.diagonal())}):
        expected, status = scipy.sparse.linalg.cg(a, b, **options)
        moved = {k: cp.asarray(v) if np.ndim(v) else v for k, v in options.items()}
        actual, info = cg(cp.asarray(a), cp.asarray(b), **moved)
        assert info == status
        assert_matches(actual, expected, 256, 1)


def test_conjugate_gradients_of_an_operator():
    doubling, seen = SimpleNamespace(shape=(3, 3), matvec=lambda x: 2 * x), []
    x, info = cg(doubling, cp.ones((3, 1), "f"), callback=seen.append)
    assert (x.tolist(), info, len(seen)) == ([0.5] * 3, 0, 1)
    assert cg(doubling, cp.zeros(3, "f"), cp.ones(3, "f"))[0].tolist() == [0] * 3
    with pytest.raises(ValueError, match="must have shape"):
        cg(doubling, cp.ones(4, "f"))


def test_spsolve():
    a, b = system("f")
    for right in (b, b[:, None], a[:, :3]):
        expected = scipy.sparse.linalg.spsolve(scipy.sparse.csc_array(a), right)
        assert_matches(spsolve(cp.asarray(a), cp.asarray(right)), expected, 64, 1)
