"""The products that stand on `matmul`, and those that sum over nothing."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches, every_dtype, run_code, sample

import clpy as cp

pytestmark = pytest.mark.portable


@every_dtype
def test_every_product_of_every_dtype(dtype):
    def compute(xp, a, b):
        return a @ b.T, xp.vdot(a, b), xp.vecdot(a, b), xp.outer(a, b), xp.kron(a, b[0])

    assert_like_numpy(compute, sample((3, 5), dtype), sample((3, 5), dtype, 1), ulps=8, scale=30)


SHAPES = [
    ((4,), (4,)),
    ((4,), (2, 4, 3)),
    ((2, 3, 4), (4,)),
    ((2, 1, 3, 4), (5, 4, 2)),
    ((3, 0), (0, 2)),
    ((0, 4), (4, 2)),
    ((67, 129), (129, 71)),
]


@pytest.mark.filterwarnings("ignore:numpy.dot received arrays:DeprecationWarning")
@pytest.mark.parametrize(("left", "right"), SHAPES, ids=str)
def test_shapes(left, right):
    def compute(xp, a, b):
        return xp.matmul(a, b), xp.dot(a, b), xp.inner(a, a), a.dot(xp.int8(2))

    assert_like_numpy(compute, sample(left, "i"), sample(right, "h"))


def test_axes():
    def compute(xp, a):
        return [
            xp.tensordot(a, a.T, 1),
            xp.tensordot(a, a[0, 0], 0),
            xp.tensordot(a, a, ([2, 0], [2, 0])),
            xp.matmul(a, a, axes=[(2, 1), (1, 2), (0, 1)]),
            xp.vecdot(a, a[0], axis=-2),
            xp.subtract.outer(a[0], a[1, 1]),
        ]

    assert_like_numpy(compute, sample((2, 3, 4), "i"))


def test_cross():
    a = sample((3, 2, 3), "i")
    assert_like_numpy(
        lambda xp, a: [xp.cross(a, a[0, 0]), xp.cross(a, a.swapaxes(0, 1), 0, 1, 1)], a
    )
    flat = np.array([*a[0, 0, :2], 0])
    for u, v in [(flat[:2], a), (a, flat[:2])]:
        with pytest.deprecated_call():
            actual = cp.cross(u, v)
        assert_matches(actual, np.cross(flat, a) * (1 if v is a else -1))
    with pytest.deprecated_call():
        assert cp.cross([1, 2], [3, 4]) == -2


def test_exit_with_a_product_pending():
    assert run_code("a = cp.ones((9, 9), 'f'); print((a @ a).max()); b = a @ a") == "9.0"


def test_mistakes_are_named():
    a = cp.ones((2, 3), "f")
    with pytest.raises(ValueError, match="do not match"):
        cp.tensordot(a, a, 1)
    with pytest.raises(ValueError, match="scalars"):
        cp.matmul(a, 2)
    with pytest.raises(ValueError, match="float32"):
        cp.dot(a, a.T, out=cp.empty((2, 2), "i"))
    with pytest.raises(TypeError, match="cannot cast"):
        cp.matmul(a, a.T, out=cp.empty((2, 2), "i"))
    with pytest.raises(TypeError, match="asarray"):
        a @ a.get().T
