"""Routines that take functions."""

import math

import numpy as np
import pytest
from support import assert_like_numpy, sample

import clpy as cp

pytestmark = pytest.mark.portable


def collatz_steps(n):
    steps = 0
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps


def smallest_factor(n):
    for k in range(2, n):
        if k * k > n:
            break
        if n % k:
            continue
        return k
    return n


def nested_loops(n):
    total = 0
    for i in range(n, 0, -3):
        for j in range(4):
            if i + j > 9 or not j:
                continue
            total += max(i, j, 2)
        if 20 < total <= 40 and i != 5:
            break
    return total, n


def factorial(n):
    return n * factorial(n - 1) if n > 1 else 1


def uses_helpers(n):
    low, high = min(n, 4), abs(n - 7)
    if n > 5:
        low, high = high, low
    elif n == 2:
        return -1
    return collatz_steps(low + 1) + math.gcd(high, 6) + (n and 3)


@pytest.mark.parametrize("function", [collatz_steps, smallest_factor, nested_loops, uses_helpers])
def test_each_element_takes_its_own_path(function):
    assert_like_numpy(lambda xp, n: xp.vectorize(function)(n), np.arange(26).reshape(2, 13))


def test_branches_fuse_and_leave_the_arguments_alone():
    @cp.vectorize
    def soft(x, gain):
        x *= gain
        if x > 0:
            return math.sqrt(x)
        return cp.exp(x) - 1

    x = cp.array([-1, 0, 2], "f")
    with cp.profile() as work:
        result = soft(x, cp.float32(2))
    assert (work.launches, work.transfers) == (1, 0)
    assert result.tolist() == pytest.approx([math.exp(-2) - 1, 0, 2]) and x.tolist() == [-1, 0, 2]


def test_results_broadcast_and_take_otypes():
    constant = cp.vectorize(lambda x, y: 1, otypes="B")
    result = constant(cp.zeros((2, 1), "f"), cp.zeros(3, "f"))
    assert (result.dtype, result.tolist()) == ("B", [[1] * 3] * 2)


def test_what_cannot_be_vectorized_is_named():
    def makes_a_list(x):
        return [x][0]

    def forgets_to_return(x):
        if x > 0:
            return x

    def uses_a_base(x):
        return math.log(x, x)

    x = cp.arange(3, dtype="f")
    with pytest.raises(NotImplementedError, match=r"test_functional.py:\d+: .*`\[x\]`"):
        cp.vectorize(makes_a_list)(x)
    with pytest.raises(TypeError, match="without returning"):
        cp.vectorize(forgets_to_return)(x)
    with pytest.raises(NotImplementedError, match=r"math\.log"):
        cp.vectorize(uses_a_base)(x)
    with pytest.raises(NotImplementedError, match="recurses"):
        cp.vectorize(factorial)(x)
    with pytest.raises(ValueError, match="source"):
        cp.vectorize(eval("lambda x: x"))(x)


def test_applying():
    def compute(xp, x):
        return [
            xp.apply_along_axis(xp.sum, 1, x),
            xp.apply_along_axis(xp.outer, 0, x, x[0, 0]),
            xp.apply_over_axes(xp.max, x, [0, -1]),
            xp.piecewise(x, [x < 0, x < -50], [1, 2, 3]),
            xp.piecewise(x, [x > 0], [5]),
        ]

    assert_like_numpy(compute, sample((2, 3, 2), "i"))
