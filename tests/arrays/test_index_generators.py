"""Matrices, grids and indices that are generated."""

import numpy as np
import pytest
from support import assert_like_numpy, every_dtype, sample

import clpy as cp

pytestmark = pytest.mark.portable


@every_dtype
def test_diagonals_and_triangles(dtype):
    def compute(xp, x):
        makers = xp.diag, xp.tril, xp.triu, xp.diagflat
        results = [make(part, k) for make in makers for part in (x, x[0]) for k in (-1, 2)]
        return [*results, xp.tril(xp.stack([x, x])), xp.tri(2, 4, 1, dtype)]

    assert_like_numpy(compute, sample((3, 4), dtype))


def test_a_triangle_hides_nan():
    assert cp.triu(cp.full((2, 2), np.nan, "f"))[1, 0] == 0


def test_vander_and_trace():
    def compute(xp, x):
        return xp.vander(x[0]), xp.vander(x[1], 2, True), xp.trace(x, 1), x.trace(dtype="b")

    assert_like_numpy(compute, sample((3, 4), "h"))


def test_grids():
    def compute(xp):
        dense = xp.mgrid[1:7:2], xp.mgrid[:2, 5:0:-2], xp.indices((2, 3), "h")
        return *dense, *xp.ogrid[:2, 1:4], *xp.indices((2, 3), sparse=True)

    assert_like_numpy(compute)
    assert_like_numpy(lambda xp: [xp.mgrid[-1:1:5j, 0:1:0.3], xp.ogrid[2:3:1j]], ulps=2)


def test_from_the_host():
    def compute(xp):
        table = xp.fromfunction(lambda i, j: i - j, (2, 3), dtype="i")
        return table, xp.fromiter(range(9), "B", 4), xp.astype(table, "f")

    assert_like_numpy(compute)


def test_index_arrays():
    def compute(xp, x):
        return [
            *xp.ix_([0, 2], x[0] > 0),
            *xp.tril_indices(3, 1, 5),
            *xp.triu_indices(4, -1),
            *xp.tril_indices_from(x),
            *xp.triu_indices_from(x, 1),
            *xp.mask_indices(3, xp.triu, 1),
            *xp.diag_indices(2, 3),
            *xp.diag_indices_from(x[:, :3]),
        ]

    assert_like_numpy(compute, sample((3, 4), "f"))


@pytest.mark.parametrize("order", "CF")
def test_flat_and_multiple_indices(order):
    def compute(xp, index):
        flat = xp.ravel_multi_index(tuple(index), (4, 5, 6), ("wrap", "clip", "wrap"), order)
        return flat, *xp.unravel_index(flat, (4, 5, 6), order)

    assert_like_numpy(compute, sample((3, 20), "b"))
    with pytest.raises(ValueError, match="out of bounds"):
        cp.unravel_index(cp.array([6]), (2, 3), order)
    with pytest.raises(ValueError, match="out of bounds"):
        cp.ravel_multi_index([cp.array([-1])], (2,), "raise", order)


def test_concatenators():
    def compute(xp, x):
        return xp.r_[x[0], 7, x[1]], xp.r_[x, x], xp.c_[x, x[:, 0]], xp.c_[1, 2]

    assert_like_numpy(compute, sample((2, 3), "h"))


@pytest.mark.parametrize("shape", [(3, 3), (2, 5), (8, 3), (3, 3, 3)], ids=str)
def test_writing_through_diagonals_and_flat(shape):
    def compute(xp, x):
        plain, wrapped, strided, whole = x.copy(), x.T.copy().T, x.copy(), x.copy()
        xp.fill_diagonal(plain, xp.array([1, 2], "i"))
        xp.fill_diagonal(wrapped, 7, wrap=True)
        strided[::-1].T.flat[1::2] = xp.array([4, 5, 6], "b")
        strided.flat[-1] = 9
        whole.flat = 3
        return plain, wrapped, strided, whole

    assert_like_numpy(compute, sample(shape, "i"))


def test_flat_iterates_in_c_order():
    assert [int(x) for x in cp.arange(6).reshape(2, 3).T.flat] == [0, 3, 1, 4, 2, 5]
