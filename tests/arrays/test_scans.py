"""Scans: `cumsum`, `cumprod` and `ufunc.accumulate`."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches, every_dtype, sample

import clpy as cp

pytestmark = pytest.mark.portable


@every_dtype
def test_every_dtype_accumulates_as_in_numpy(dtype):
    a = sample(100, dtype)
    assert_like_numpy(lambda xp, a: xp.cumsum(a), a, ulps=16, scale=30)
    assert_like_numpy(lambda xp, a: xp.cumprod(a[:6]), a, ulps=16)


@pytest.mark.parametrize(
    "shape", [(1,), (65,), (200_003,), (3, 70_001), (70_001, 3), (700, 515), (5, 300, 7), (2, 0, 3)]
)
def test_every_axis_of_long_thin_and_wide_shapes(shape):
    a = sample(shape, "int32")
    axes = [None, *range(len(shape))]
    assert_like_numpy(lambda xp, a: [a.cumsum(axis) for axis in axes], a)
    assert_like_numpy(lambda xp, a: [a[1:].cumsum(-1), a.T[::-2].cumsum(0)], a)


@pytest.mark.parametrize("name", ["maximum", "subtract", "bitwise_xor", "logical_and"])
def test_other_ufuncs_accumulate(name):
    a = sample((2, 70_001), "int16")
    assert_like_numpy(lambda xp, a: getattr(xp, name).accumulate(a, 1), a)


def test_small_terms_are_not_lost_in_a_long_sum():
    a = cp.ones(1 << 18, "float32")
    a[0] = 2**26
    assert float(a.cumsum()[-1]) >= 2**26 + 3 * 2**16


def test_special_values_pass_through():
    a = np.array([-0.0, -0.0, np.inf, 1, np.nan, 2], "float32")
    assert_like_numpy(lambda xp, a: [xp.cumsum(a), xp.signbit(xp.cumsum(a)[:2])], a)
    assert_like_numpy(lambda xp, a: [xp.nancumsum(a), xp.nancumprod(a[3:])], a)


def test_dtype_and_out():
    a = sample((4, 5), "int8")
    assert_like_numpy(lambda xp, a: a.cumsum(1, "int8"), a)
    assert_like_numpy(lambda xp, a: [a.cumsum(0, out=a), a], a)
    out = cp.zeros((5, 4), "float32").T
    assert cp.cumsum(cp.asarray(a), 1, out=out) is out
    assert_matches(out, a.cumsum(1, "float32"))


def test_an_initial_value_can_be_included():
    a, options = sample((3, 4), "int8"), {"axis": 1, "include_initial": True}
    assert_matches(cp.cumulative_sum(cp.asarray(a), **options), np.insert(a, 0, 0, 1).cumsum(1))
    assert_matches(cp.cumulative_prod(cp.asarray(a), **options), np.insert(a, 0, 1, 1).cumprod(1))


def test_bad_arguments_are_refused():
    a = cp.ones((2, 3), "float32")
    with pytest.raises(np.exceptions.AxisError):
        a.cumsum(2)
    with pytest.raises(ValueError, match="shape"):
        a.cumsum(0, out=a[0])
    with pytest.raises(ValueError, match="axis is required"):
        cp.cumulative_sum(a)
    with pytest.raises(ValueError, match="two inputs"):
        cp.sin.accumulate(a)
