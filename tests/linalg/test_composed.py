"""The routines of `clpy.linalg` that are built on others."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches, sample

import clpy as cp

MATRIX_ORDERS = [None, "fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf]


def check(compute, *arrays, ulps=200):
    assert_like_numpy(lambda xp, *a: compute(xp.linalg, *a), *arrays, ulps=ulps, scale=1)


@pytest.mark.parametrize("code", "fF")
@pytest.mark.parametrize("order", [None, 0, 1, 2, 3, -1, 0.5, np.inf, -np.inf])
def test_vector_norms(code, order):
    a = sample((3, 4, 5), code)
    check(lambda la, a: [la.norm(a, order, 1), la.norm(a[0, 0], order, keepdims=True)], a)
    check(lambda la, a: la.vector_norm(a, axis=(2, 0), ord=order, keepdims=True), a)


@pytest.mark.parametrize("order", MATRIX_ORDERS)
def test_matrix_norms_and_condition_numbers(order):
    a = sample((3, 4, 5), "f")
    check(lambda la, a: [la.norm(a, order, (2, 0), True), la.norm(a[0], order)], a)
    check(lambda la, a: [la.matrix_norm(a, ord=order), la.cond(a[..., :4], order)], a, ulps=2000)
    assert cp.linalg.cond(cp.zeros((2, 2), "f"), order) == np.inf


def test_a_float16_norm_does_not_overflow_on_the_way():
    assert_matches(cp.linalg.norm(cp.asarray([3000, 4000], "e")), np.float16(5000))


def test_ranks_and_pseudo_inverses():
    a = sample((2, 7, 3), "F") @ sample((2, 3, 5), "F", seed=1)
    check(lambda la, a: [la.matrix_rank(a), la.matrix_rank(a, 60), la.matrix_rank(a[0, 0])], a)
    check(lambda la, a: [la.pinv(a, 1e-5), la.pinv(a.mT, rtol=None), la.pinv(a, [1e-5, 0.9])], a)


@pytest.mark.parametrize("shape", [(50, 2), (4, 9), (60, 40), (1600, 4)])
@pytest.mark.parametrize("sides", [(), (3,)])
def test_least_squares(shape, sides):
    a, b = sample(shape, "f"), sample((shape[0], *sides), "f", seed=1)
    check(lambda la, a, b: la.lstsq(a, b), a, b)
    a[:, 1] = a[:, 0]
    check(lambda la, a, b: la.lstsq(a, b, 1e-4)[:3], a, b)


@pytest.mark.parametrize("power", [-3, 0, 1, 2, 11])
def test_powers(power):
    check(
        lambda la, a: la.matrix_power(a, power), np.eye(4, dtype="f") + sample((2, 4, 4), "f") / 20
    )


@pytest.mark.parametrize("ends", [((2, 9), (3, 7)), ((9,), (3, 7)), ((2, 9), (3,)), ((9,), (3,))])
def test_multi_dot(ends):
    arrays = [sample(shape, "q") for shape in (ends[0], (9, 1), (1, 8), (8, 3), ends[1])]
    check(lambda la, *arrays: la.multi_dot(arrays), *arrays)


def test_multi_dot_takes_the_cheap_order():
    column = cp.ones((1 << 20, 1), "f")
    assert cp.linalg.multi_dot([column, column.T, column]).max() == 1 << 20


def test_tensors():
    a = (sample((12, 12), "f") + 20 * np.eye(12, dtype="f")).reshape(3, 4, 2, 6)
    check(lambda la, a: [la.tensorinv(a), la.tensorsolve(a, a[..., 0, 0], axes=(3, 2))], a)


def test_the_array_apis_forms():
    a = sample((2, 3, 3), "f")
    check(lambda la, a: [la.trace(a, offset=1), la.diagonal(a), la.cross(a, a[0, 0])], a)
    check(lambda la, a: [la.outer(a[0, 0], a[1, 1]), la.vecdot(a, a), la.matrix_transpose(a)], a)


def test_polynomials():
    x, y = sample(30, "d"), sample(30, "d", seed=1)
    assert_like_numpy(lambda xp, x, y: xp.polyfit(x, y, 3, cov=True), x, y, ulps=1e4, scale=1)
    assert_like_numpy(lambda xp, p: xp.sort(xp.roots(p)), np.poly([1.0, 2, 3, 5]), ulps=1e4)


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (np.linalg.LinAlgError, lambda la, a: la.inv(a)),
        (np.linalg.LinAlgError, lambda la, a: la.qr(a[0])),
        (np.linalg.LinAlgError, lambda la, a: la.svd(a.get())),
        (np.linalg.LinAlgError, lambda la, a: la.lstsq(a, a.T)),
        (np.linalg.LinAlgError, lambda la, a: la.tensorinv(a, 1)),
        (TypeError, lambda la, a: la.svd(a.astype("e"))),
        (TypeError, lambda la, a: la.matrix_power(a[:, :2], 0.5)),
        (ValueError, lambda la, a: la.solve(a[:, :2], a[0])),
        (ValueError, lambda la, a: la.qr(a, "economic")),
        (ValueError, lambda la, a: la.eigh(a[:, :2], "X")),
        (ValueError, lambda la, a: la.norm(a, 3)),
        (ValueError, lambda la, a: la.norm(a[0], "fro")),
        (ValueError, lambda la, a: la.norm(a, axis=(0, 0))),
        (ValueError, lambda la, a: la.multi_dot([a, a, a])),
    ],
)
def test_bad_arguments(error, call):
    with pytest.raises(error):
        call(cp.linalg, cp.ones((2, 3), "f"))
