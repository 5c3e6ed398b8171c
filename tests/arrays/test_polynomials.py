"""Both polynomial interfaces."""

import operator

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches, sample

import clpy as cp
import clpyx


@pytest.mark.parametrize("name", ["polyadd", "polysub", "polymul", "polyval"])
@pytest.mark.parametrize("dtype", "ifF")
@pytest.mark.parametrize("lengths", [(1, 4), (5, 2), (3, 3)])
def test_arithmetic_on_vectors(name, dtype, lengths):
    a, b = (sample(length, dtype, seed) for seed, length in enumerate(lengths))
    assert_like_numpy(lambda xp, a, b: getattr(xp, name)(a, b), a, b, ulps=16, scale=16)


@pytest.mark.parametrize(
    "compute",
    [
        operator.add,
        operator.mul,
        lambda p, q: p - p,
        lambda p, q: 2 - 3 * -q,
        lambda p, q: p**5,
        lambda p, q: q**0,
        lambda p, q: p(q),
        lambda p, q: p.deriv(2),
        lambda p, q: q.deriv(3),
        lambda p, q: p.integ(2, [1, 2]) / 4,
    ],
)
def test_poly1d(compute):
    ours, theirs = (compute(xp.poly1d([0, 6, 0, -3, 1]), xp.poly1d([2, 5])) for xp in (cp, np))
    assert_matches(ours.coeffs, theirs.coeffs)
    assert (str(ours), len(ours)) == (str(theirs), len(theirs))
    assert ours == cp.poly1d(theirs) != cp.poly1d([9])


def test_poly1d_waits_only_to_find_its_order():
    with clpyx.allow_synchronize(False):
        p = cp.poly1d(cp.array([0, 1, 2]), variable="t")
        p[4] = 7
        values = (p + 1)(cp.arange(3))
    assert values.tolist() == [3, 11, 117] and p.order == 4
    p[4] = 0
    assert (p.order, p[9], p.variable) == (1, 0, "t")
    assert cp.add(p, 1).tolist() == [2, 3]


@pytest.mark.parametrize(
    "p",
    [
        [],
        [0, 0],
        [4],
        [0, 2, 5, 0],
        [1, -3, 2],
        [1, 0, 4],
        [2, 2, 5, 0],
        [1j, 2, 3 - 1j],
        [1, -2, 1],
    ],
)
def test_roots(p):
    assert_like_numpy(lambda xp, p: xp.sort(xp.roots(p)), np.array(p), ulps=8, scale=1)


def test_quadratic_roots_neither_cancel_nor_overflow():
    np.testing.assert_allclose(cp.roots([1, -1e200, 1]).get(), [1e200, 1e-200], rtol=1e-14)


def test_poly():
    assert_like_numpy(lambda xp, roots: xp.poly(roots), sample(6, "f"), ulps=16, scale=100)


@pytest.mark.parametrize(
    "compute",
    [
        lambda m, x, c: m.polynomial.polyval(x, c),
        lambda m, x, c: m.polynomial.polyval(x, c, tensor=False),
        lambda m, x, c: m.polynomial.polyval(2, c[:1]),
        lambda m, x, c: m.polynomial.polyvalfromroots(x, c),
        lambda m, x, c: m.polynomial.polyvander(c, 3),
        lambda m, x, c: m.polynomial.polycompanion(x),
        lambda m, x, c: m.polyutils.as_series([x, c[0]]),
        lambda m, x, c: m.polyutils.trimseq(x * 0),
        lambda m, x, c: m.polyutils.trimcoef(x, 1),
    ],
)
def test_power_series(compute):
    x, c = np.float32([1.5, -2, 0.5, 0]), sample((3, 4), "f")
    assert_like_numpy(lambda xp, x, c: compute(xp.polynomial, x, c), x, c, ulps=16, scale=10)
