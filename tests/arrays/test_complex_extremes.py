"""Complex functions where a step on the way overflows or underflows, but the result does not."""

import numpy as np
import pytest

import clpy as cp

pytestmark = [pytest.mark.portable, pytest.mark.parametrize("dtype", ["F", "D"])]


def assert_each_part_matches(name, values, dtype):
    z = np.array([*values, *np.negative(values), *np.conj(values)], dtype)
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(z.astype("D")).astype(dtype)
    actual = getattr(cp, name)(cp.asarray(z)).get()
    info = np.finfo(dtype)
    for part in (np.real, np.imag):
        np.testing.assert_allclose(
            part(actual), part(expected), 16 * info.eps, info.smallest_normal, err_msg=name
        )


def test_a_length_that_overflows_may_have_finite_parts(dtype):
    edge = float(np.log(np.finfo(dtype).max))
    values = [edge + 0.2 + 0.8j, edge + 0.9 + 0.8j, edge + 9 + 1e-20j, 2 * edge + 0.3, 1e9 + 0j]
    for name in ("exp", "sinh", "cosh"):
        assert_each_part_matches(name, values, dtype)
    for name in ("sin", "cos"):
        assert_each_part_matches(name, np.multiply(values, 1j), dtype)


def test_an_infinite_length_needs_no_angle(dtype):
    for name in ("exp", "cosh"):
        assert_each_part_matches(name, [complex(np.inf, np.nan), complex(np.inf, np.inf)], dtype)


def test_subnormal_parts_keep_their_digits(dtype):
    least = float(np.finfo(dtype).smallest_subnormal)
    if not (cp.full(1, least, dtype.lower()) * 2).item():
        pytest.skip("the device flushes subnormal numbers to zero")
    for name in ("sqrt", "log"):
        assert_each_part_matches(name, [least * 1j, least + least * 1j, least * (3 - 70j)], dtype)


def test_beside_a_pole(dtype):
    tiny = float(np.finfo(dtype).smallest_normal)
    assert_each_part_matches("arctanh", [1 + tiny * 1j, 1 + 1e-10j, 1 + 1e-8j], dtype)
