"""Einstein summation, and the other contractions."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches, sample

import clpy as cp

SIZES = dict(zip("abcdeZ.", [2, 3, 4, 5, 1, 6, 2], strict=True))


def operands(subscripts, dtype="i"):
    terms = subscripts.split("->")[0].replace("...", ".").split(",")
    return [sample([SIZES[x] for x in term], dtype, seed) for seed, term in enumerate(terms)]


@pytest.mark.parametrize(
    "subscripts",
    [
        *["ba", "aZ", "aa", "aba->ba", "aaa->", "a...b->...", ""],
        *["a,a", "a,b", "ab,bc", "ab,cb->ca", "abc,acd->abd", "abc,dcb->da", "ab,ab->ab"],
        *["aeb,be->ea", "ab,cd->a", "...ab,b...->a...", "bab,bc", ",ab->b"],
        *["ab,bc,cd->da", "ab,ab,ab->a", "ab,cd,bd,Z,ca->Z", "abe,bc,cde,da"],
    ],
)
def test_like_numpy(subscripts):
    assert_like_numpy(lambda xp, *xs: xp.einsum(subscripts, *xs), *operands(subscripts))


@pytest.mark.parametrize("dtype", "?bF")
def test_dtypes_keep_their_arithmetic(dtype):
    arrays = operands("abd,bc,c", dtype)
    assert_like_numpy(lambda xp, *xs: xp.einsum("abd,bc,c->a", *xs), *arrays, ulps=16, scale=500)


@pytest.mark.parametrize("other", [0, 4])
def test_axes_of_one_broadcast(other):
    a, b = sample((3, 1), "i"), sample((other, 1), "i")
    assert_like_numpy(lambda xp, a, b: [xp.einsum(s, a, b) for s in ("ab,ba", "ab,ba->ab")], a, b)


@pytest.mark.parametrize(
    "optimize", [True, "optimal", ("greedy", 0), ["einsum_path", (0, 2), (0, 1)]], ids=str
)
def test_every_order_agrees(optimize):
    arrays = operands("ab,bc,cd")
    assert_like_numpy(lambda xp, *xs: xp.einsum("ab,bc,cd", *xs, optimize=optimize), *arrays)


def test_the_order_avoids_huge_intermediates():
    x, n = cp.ones(1 << 20, "f"), 2.0**20
    assert_matches(cp.einsum("a,b,a,b->", x, x, x, x), np.float32(n * n))


def test_lists_of_labels():
    a, b = operands("...ab,bc")
    assert_like_numpy(lambda xp, a, b: xp.einsum(a, [..., 30, 1], b, [1, 2]), a, b)
    assert_like_numpy(lambda xp, a, b: xp.einsum(a, [5, 0, 1], b, [1, 2], [2, 5]), a, b)


def test_a_diagonal_is_a_writable_view():
    a = cp.zeros((3, 3), "i")
    cp.einsum("aa->a", a)[...] = 1
    assert_matches(a, np.eye(3, dtype="i"))


@pytest.mark.parametrize(
    "subscripts, cause",
    [
        ("ab", "is for 1 operands"),
        ("ab,b", "do not fit"),
        ("ab,ab", "'a' has the sizes 2 and 3"),
        ("aa,bc", "'a' has the sizes 2 and 3"),
        ("ab,bé", "must be letters"),
        ("a..,bc", "must be letters"),
        ("ab,bc->d", "'d' must be in an operand"),
        ("ab,bc->aa", "only once"),
        ("a...,bc->a", "needs a '...'"),
    ],
)
def test_errors_name_their_cause(subscripts, cause):
    with pytest.raises(ValueError, match=cause):
        cp.einsum(subscripts, cp.ones((2, 3), "f"), cp.ones((3, 2), "f"))


@pytest.mark.parametrize("steps", [[(0, 0)], [(0, 5)], [(0, 1)], [()]], ids=str)
def test_bad_paths_are_refused(steps):
    with pytest.raises(ValueError, match="operands"):
        cp.einsum("a,a,a", *[cp.ones(2, "f")] * 3, optimize=["einsum_path", *steps])


@pytest.mark.filterwarnings("ignore:numpy.dot received arrays:DeprecationWarning")
def test_other_contractions():
    def compute(xp, a, b):
        return [
            xp.dot(a, b),
            a[0].dot(b[0]),
            xp.inner(a, a),
            xp.tensordot(a, b, ([2, 0], [1, 0])),
            xp.vdot(a, a),
            xp.vecdot(a, a, axis=1),
            xp.outer(a[0], b[1]),
            xp.kron(a, b[0]),
        ]

    assert_like_numpy(compute, sample((2, 3, 4), "F").round(), sample((2, 4, 5), "F", 1).round())
