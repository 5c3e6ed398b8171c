"""`clpy.testing`: above all, that its checks can fail."""

import unittest

import numpy as np
import pytest

import clpy as cp
from clpy import testing


@testing.for_dtypes("bfF")
@testing.for_CF_orders()
@testing.numpy_cupy_allclose(rtol={np.complex64: 1e-6, "default": 0})
def test_decorators_stack_under_pytest(xp, dtype, order, tmp_path):
    assert tmp_path.is_dir()
    return testing.shaped_random((2, 3), xp, dtype) * 2, testing.shaped_arange(
        (2, 3), xp, dtype, order
    )


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (lambda xp: xp.arange(3) + (xp is cp), "Not equal"),
        (lambda xp: xp.zeros(3, "f" if xp is cp else "e"), "dtype"),
        (lambda xp: xp.zeros(1 if xp is cp else 3, "f"), "shape"),
        (lambda xp: xp.zeros((2, 2), "f", "F" if xp is cp else "C"), "C_CONTIGUOUS"),
        (lambda xp: np.zeros(3), "cannot compare"),
        (lambda xp: None, "cannot compare"),
        (lambda xp: 1 / (xp is cp), "only one run"),
        (lambda xp: xp.zeros(-1), "both runs failed"),
        (lambda xp: [][0] if xp is cp else int(""), "different classes"),
    ],
)
def test_differences_fail(test, message):
    with pytest.raises(AssertionError, match=message):
        testing.numpy_cupy_allclose()(test)()


def test_variants_and_their_failures():
    seen = []
    testing.for_dtypes_combination("bhf", ["a", "b"], full=False)(
        lambda a, b: seen.append((a, b))
    )()
    assert {a for a, _ in seen} == {b for _, b in seen} == {np.int8, np.int16, np.float32}
    with pytest.raises(ZeroDivisionError) as caught:
        testing.for_float_dtypes()(lambda dtype: 1 / (dtype != np.float16))()
    assert "float16" in caught.value.__notes__[0]
    with pytest.raises(pytest.skip.Exception):
        testing.for_float_dtypes()(lambda dtype: pytest.skip())()


@testing.parameterize(*testing.product({"n": [1, 2], "double": [lambda n: 2 * n]}))
class TestAttributesUnderPytest:
    def test(self):
        assert self.double(self.n) in (2, 4)


@testing.parameterize({"n": 1, "double": lambda n: 2 * n})
@testing.fix_random()
class TestAttributesUnderUnittest(unittest.TestCase):
    def test(self):
        assert self.double(self.n) == 2 and testing.generate_seed() >= 0


def test_fix_random_repeats_and_restores():
    draw = testing.fix_random()(lambda: (int(cp.random.randint(2**60)), testing.generate_seed()))
    state = cp.random.get_random_state()
    assert draw() == draw() and cp.random.get_random_state() is state
    with pytest.raises(AssertionError, match="fix_random"):
        testing.generate_seed()


def test_generate_matrix():
    matrices = testing.generate_matrix((2, 4, 3), cp, "F", singular_values=[3, 2, 0.5]).get()
    np.testing.assert_allclose(np.linalg.svd(matrices)[1], [[3, 2, 0.5]] * 2, rtol=1e-5)
