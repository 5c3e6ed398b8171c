"""Products of every dtype, layout and kind of shape, whichever way they are sent."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches, every_dtype, sample

import clpy as cp
from clpy._native import gemm

FLOATS = "efd"
LAYOUTS = {
    "rows": lambda x: x,
    "columns": lambda x: x.swapaxes(-1, -2).copy().swapaxes(-1, -2),
    "reversed": lambda x: x[..., ::-1, ::-1].copy()[..., ::-1, ::-1],
    "sparse": lambda x: x.repeat(2, -1)[..., 1::2],
}


def whole(shape, dtype, seed=0):
    """Small whole numbers, whose products add up exactly in any order."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return sample(shape, "f", seed) > 3.2
    return sample(shape, dtype, seed).round() if dtype.kind in "fc" else sample(shape, dtype, seed)


def check_product(a_shape, b_shape, dtype="f"):
    assert_like_numpy(lambda xp, a, b: a @ b, whole(a_shape, dtype), whole(b_shape, dtype, 1))


@every_dtype
def test_every_dtype(dtype):
    check_product((131, 70), (70, 127), dtype)
    check_product((3, 5), (5, 2), dtype)


@pytest.mark.portable
@pytest.mark.parametrize("dtype", "fF")
@pytest.mark.parametrize("left, right", [*zip(LAYOUTS, LAYOUTS, strict=True), ("rows", "columns")])
def test_layouts(left, right, dtype):
    a, b = whole((131, 70), dtype), whole((70, 127), dtype, 1)
    assert_like_numpy(lambda xp, a, b: LAYOUTS[left](a) @ LAYOUTS[right](b), a, b)


@pytest.mark.portable
@pytest.mark.parametrize("dtype", FLOATS)
def test_aligned_and_deep(dtype):
    a, b = whole((256, 1040), dtype), whole((1040, 128), dtype, 1)
    assert_matches(cp.asarray(a) @ cp.asarray(b), (a.astype("d") @ b).astype(dtype))


@pytest.mark.parametrize(
    "a, b",
    [
        ((700,), (700,)),
        ((700,), (700, 300)),
        ((300, 700), (700,)),
        ((300, 1), (1, 200)),
        ((3000, 200), (200, 2)),
        ((2, 200), (200, 3000)),
        ((30, 40), (40, 2500)),
        ((33, 20011), (20011, 31)),
        ((5000, 3, 3), (5000, 3, 3)),
        ((70, 1, 4, 4), (40, 4, 1)),
        ((7, 50, 60), (60, 62)),
        ((50, 60), (7, 60, 62)),
        ((50, 60), (400, 60, 1)),
        ((60,), (7, 60, 62)),
        ((3, 1, 50, 60), (4, 60, 62)),
        ((2, 1, 3, 1, 2, 30, 20), (2, 1, 2, 1, 20, 62)),
        ((0, 5), (5, 3)),
        ((4, 0), (0, 3)),
        ((0, 4, 5), (5, 3)),
    ],
    ids=str,
)
@pytest.mark.parametrize("dtype", "fF")
def test_shapes(a, b, dtype):
    check_product(a, b, dtype)


def test_attention_heads_are_not_copied():
    def scores(xp, q, k):
        return q.transpose(0, 2, 1, 3) @ k.transpose(0, 2, 3, 1)

    q, k = whole((2, 64, 3, 48), "f"), whole((2, 64, 3, 48), "f", 1)
    assert_like_numpy(scores, q, k)
    q, k = cp.asarray(q), cp.asarray(k)
    with cp.profile() as report:
        scores(cp, q, k).get()
    assert report.launches == 1


@pytest.mark.portable
@pytest.mark.parametrize("size", [4, 127])
@pytest.mark.parametrize("dtype", "fF")
def test_old_output_is_not_read_and_may_be_an_input(size, dtype):
    a, out = cp.ones((size, size), dtype), cp.full((size, size), np.nan, dtype)
    assert cp.matmul(a, a, out=out) is out
    cp.matmul(a, a, out=a)
    for result in out, a:
        assert_matches(result, np.full((size, size), size, dtype))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "dtype, alpha, beta", [("f", -1, 1), ("F", 2j, 3), ("F", -1, 1), ("i", 2, -3)]
)
def test_accumulating_into_a_view_of_the_operands(layout, dtype, alpha, beta):
    expected = whole((197, 197), dtype)
    x = LAYOUTS[layout](cp.asarray(expected))
    before = x + 0
    gemm(alpha, x[70:, :70], x[:70, 70:], beta, x[70:, 70:])
    assert_matches(before, expected)
    expected[70:, 70:] = alpha * expected[70:, :70] @ expected[:70, 70:] + beta * expected[70:, 70:]
    assert_matches(x, expected)


def test_what_lies_beside_an_operand_stays_out():
    a, b = cp.full((140, 80), np.nan, "f"), cp.full((80, 140), np.inf, "f")
    a[:131, :70], b[:70, :127] = 1, 2
    a, b = a[:131, :70], b[:70, :127]
    assert_matches(a @ b, np.full((131, 127), 140, "f"))
    assert_matches(b.T @ a.T, np.full((127, 131), 140, "f"))


def test_float32_keeps_all_its_digits_and_float16_sums_do_not_stall():
    a = sample((128, 128), "f")
    assert_matches(cp.asarray(a) @ cp.eye(128, dtype="f"), a)
    ones = cp.ones((64, 4096), "e")
    assert_matches(ones @ ones.T, np.full((64, 64), 4096, "e"))


def test_mixed_dtypes_promote_and_dtype_casts_first():
    a, b = whole((131, 70), "b"), whole((70, 127), "f")
    assert_like_numpy(lambda xp, a, b: [a @ b, xp.matmul(a, a.T, dtype="i")], a, b)


def test_in_place_operator_and_axes():
    def compute(xp, a, b):
        view = a[:]
        a @= b
        return view, xp.matmul(a[None], b[None], axes=[(2, 1), (1, 2), (0, 2)])

    assert_like_numpy(compute, whole((5, 5), "f"), whole((5, 5), "f", 1))


def test_errors_name_their_cause():
    a = cp.ones((2, 3), "f")
    with pytest.raises(ValueError, match=r"\(2, ?3\) and \(2, ?3\) are not aligned"):
        a @ a
    with pytest.raises(ValueError, match="not aligned"):
        cp.ones((2, 3, 3), "f") @ cp.ones((4, 3, 3), "f")
    with pytest.raises(ValueError, match="scalars"):
        a @ 2
    with pytest.raises(TypeError, match="asarray"):
        a @ np.ones((3, 2))
    with pytest.raises(ValueError, match="the output has shape"):
        cp.matmul(a, a.T, out=a)
    with pytest.raises(np.exceptions.AxisError, match="needs 2 axes"):
        cp.matmul(a, a, axes=[0, 0, ()])
    with pytest.raises(TypeError, match="cannot cast"):
        cp.matmul(a, a.T, out=cp.empty((2, 2), "i"))
