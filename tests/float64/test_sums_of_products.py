"""Matrix products in software float64, whose sums are integers until the end."""

from textwrap import dedent

import pytest
from support import masked, run_code

PRELUDE = """
from fractions import Fraction

rng = np.random.default_rng(0)
exact = np.vectorize(Fraction, otypes="O")

def product(a, b):
    return (cp.asarray(a) @ cp.asarray(b)).get()
"""


@pytest.fixture(params=["cpu", "gpu"])
def run(request):
    mask = masked(f"fp64=0,schedule={request.param}")
    return lambda code: run_code(PRELUDE + dedent(code), CLPY_MASK=mask, CLPY_BLAS="own")


def test_the_error_is_relative_to_the_terms_at_any_range(run):
    run("""
        for spread in (0, 8, 70, 480):
            a, b = (
                np.ldexp(rng.standard_normal(shape), rng.integers(-spread, spread + 1, shape))
                * (rng.random(shape) < 0.8)
                for shape in [(7, 45), (45, 11)]
            )
            error = abs(exact(product(a, b)) - exact(a) @ exact(b)).astype(float)
            assert (error <= 2**-52 * (abs(a) @ abs(b))).all(), spread
    """)


def test_long_sums_neither_wrap_nor_drift(run):
    run("""
        largest = np.full((7, 1500), 2 - 2**-52)
        for sign in (1, -1):
            assert np.allclose(product(largest, sign * largest.T), sign * 6000, rtol=1e-15, atol=0)
        tiny = np.full((7, 1500), -1e-30)
        tiny[range(7), range(0, 1400, 200)] = 1
        assert (product(tiny, np.ones((1500, 7))) == 1).all()
    """)


def test_exact_results_are_exact(run):
    run("""
        a, b = (rng.integers(-(2**23), 2**23, shape) for shape in [(7, 45), (45, 11)])
        assert (product(a * 1.0, b * 1.0) == a @ b).all()
        x = np.ldexp(rng.uniform(-1, 1, (45, 11)), rng.integers(-1074, 1024, (45, 11)))
        assert (product(x, np.eye(11)) == x).all() and (product(-np.eye(45), x) == -x).all()
        zeros = product(np.zeros((7, 45)), x)
        assert not zeros.any() and not np.signbit(zeros).any()
    """)


def test_infinities_nan_overflow_and_subnormals(run):
    run("""
        edges = [0, 5e-324, 2**-1030, 2**-1022, 2**-537, 1, 3, 2.0**511, 2.0**1023, np.inf, np.nan]
        edges = np.concatenate([edges, np.negative(edges)])
        a = np.stack(np.meshgrid(edges, edges), -1).reshape(-1, 2)
        b = np.stack([edges, np.ones(22)])
        with np.errstate(all="ignore"):
            expected = a[:, :1] * b[0] + a[:, 1:] * b[1]
        np.testing.assert_allclose(product(a, b), expected, rtol=2**-52, atol=5e-324)
        np.testing.assert_allclose(product(b.T, a.T), expected.T, rtol=2**-52, atol=5e-324)
    """)
