"""`clpy.cublas`, against the same sums in NumPy."""

import numpy as np
import pytest
from support import assert_matches, sample

import clpy as cp
from clpy import cublas


def close(actual, expected):
    assert_matches(actual, expected, 16, 50)


@pytest.mark.parametrize("dtype", "fF")
def test_vectors(dtype):
    x, y = sample(9, dtype), sample(9, dtype, 1)
    u, v = cp.asarray(x), cp.asarray(y)
    sizes = abs(x.real) + abs(x.imag)
    assert (cublas.iamax(u), cublas.iamin(u)) == (sizes.argmax() + 1, sizes.argmin() + 1)
    close(cublas.asum(u), sizes.sum())
    close(cublas.nrm2(u * 1e30) / 1e30, np.linalg.norm(x))
    close(cublas.dotc(u, v), np.vdot(x, y))
    assert cublas.dotu(u, v, out=np.empty((), dtype)) == pytest.approx(x @ y, 1e-5)
    cublas.axpy(cp.asarray(2, "f"), u, v)
    cublas.scal(np.float32(3), v)
    close(v, 3 * (2 * x + y))


@pytest.mark.parametrize("dtype", "fF")
def test_matrices(dtype):
    a, b, x = sample((4, 3), dtype), sample((4, 3), dtype, 1), sample(4, dtype, 2)
    p, q, u = map(cp.asarray, (a, b, x))
    close(cublas.gemm("H", "N", p, q, cp.full((3, 3), np.nan, dtype), 2), 2 * a.conj().T @ b)
    close(cublas.geam("T", 1, 2, p, -1, q), (2 * a - b).T)
    close(cublas.syrk("T", p, cp.ones((3, 3), dtype), beta=1), np.triu(a.T @ a) + 1)
    close(cublas.dgmm("L", p, u, incx=-1), a * x[::-1, None])
    y = cp.ones(3, dtype)
    cublas.gemv("T", 1, p, u, 2, y)
    close(y, a.T @ x + 2)
    cublas.gerc(2, u, u[:3], p)
    close(p, a + 2 * np.outer(x, x[:3].conj()))


@pytest.mark.parametrize("lower", [False, True])
def test_a_symmetric_band(lower):
    a, x = sample((5, 5), "f"), sample(5, "f")
    a = np.triu(np.tril(a + a.T, 2), -2)
    rows = [np.pad(a.diagonal(k), (0, k) if lower else (k, 0)) for k in range(3)]
    band = cp.asarray(rows if lower else rows[::-1])
    close(cublas.sbmv(2, 1, band, cp.asarray(x), 0, cp.empty(5, "f"), lower), a @ x)


def test_operands_that_do_not_fit():
    x = cp.ones(3, "f")
    with pytest.raises(ValueError, match="shapes"):
        cublas.axpy(1, x[:1], x)
    with pytest.raises(TypeError, match="dtype"):
        cublas.dotu(x, x.astype("F"))
    with pytest.raises(TypeError, match="int32"):
        cublas.nrm2(x.astype("i"))
