"""Values that array libraries and kernel translators have got wrong."""

import numpy as np
import pytest
from support import assert_like_numpy, masked, run_code, sample

import clpy as cp

pytestmark = pytest.mark.portable


def test_the_key_tells_dtypes_apart():
    for code in "bH":
        assert (cp.asarray([1, 2], code).astype("f") * 2).tolist() == [2, 4]


def test_division_rounds_down_and_never_traps():
    a, b = cp.asarray([-9, 5, -(2**31)], "i"), cp.asarray([2, 0, -1], "i")
    assert ((a // b).tolist(), (a % b).tolist()) == ([-5, 0, -(2**31)], [1, 0, 0])
    assert cp.ones(1, "f") // cp.float32(0.1) == 9


def test_a_shift_by_the_width_or_more_leaves_only_the_sign():
    assert (cp.ones(7, "i") << 32).tolist() == [0] * 7
    assert cp.asarray([-8], "i") >> 40 == -1


@pytest.mark.parametrize("size", [4, 300])
def test_a_product_with_a_vector_does_not_read_its_output(size):
    matrix, vector = cp.ones((size, size), "f"), cp.ones(size, "f")
    for operands in (matrix, vector), (vector, matrix):
        out = cp.asarray(np.full(size, np.nan, "f"))
        assert cp.dot(*operands, out=out).tolist() == [size] * size


@pytest.mark.parametrize("shape", [(3000,), (1000, 3)])
def test_the_driver_does_not_reorder_a_running_difference(shape):
    assert_like_numpy(lambda xp, x: xp.subtract.reduceat(x, [0, 700]), sample(shape, "f"))


def test_each_work_item_keeps_its_own_negated_value_across_a_barrier():
    def compute(xp, x):
        return -x + (-x).max(1, keepdims=True), (x * -1).min(0), xp.maximum.accumulate(-x, 1)

    assert_like_numpy(compute, sample((300, 300), "f"))


def test_an_empty_array_reverses():
    assert (cp.empty((0, 3), "f")[::-1] + 1).get().shape == (0, 3)


def test_halves_need_no_half_arithmetic():
    code = 'print(cp.ones(1, "f") + 1, (cp.asarray([1.5, 0], "e") + 2.25)[0])'
    assert run_code(code, CLPY_MASK=masked("fp16=0")) == "[2.] 3.75"


def test_a_kernels_calls_find_their_overloads_or_are_named():
    source = "__global__ void k(float *y) { y[0] = min(3, 5); y[1] = min(2.5f, 1.0); y[2] *= 0.5; }"
    y = cp.full(3, 3, "f")
    cp.RawKernel(source, "k")((1,), (1,), (y,))
    assert y.tolist() == [3, 1, 1.5]
    with pytest.raises(cp.cuda.compiler.CompileException, match="least"):
        cp.RawKernel(source.replace("min", "least"), "k").compile()
