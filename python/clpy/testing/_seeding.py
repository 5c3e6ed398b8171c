"""Repeatable random numbers in tests."""

import functools
import inspect
import os
import random
import unittest
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy

from ..random import RandomState, get_random_state, set_random_state

__all__ = ["fix_random", "generate_seed"]

_is_fixed = False


@contextmanager
def _fixed() -> Iterator[None]:
    """Seeds Python's, NumPy's and the device's generators, unless an outer block has."""
    global _is_fixed
    if _is_fixed:
        yield
        return
    before = random.getstate(), numpy.random.get_state(), get_random_state()
    varies = os.environ.get("CUPY_TEST_RANDOM_NONDETERMINISTIC", "0") != "0"
    # With CuPy's seeds, tests see the host data that they were written against.
    random.seed(None if varies else 99)
    numpy.random.seed(None if varies else 100)
    set_random_state(RandomState(None if varies else 101))
    _is_fixed = True
    try:
        yield
    finally:
        _is_fixed = False
        random.setstate(before[0])
        numpy.random.set_state(before[1])
        set_random_state(before[2])


def fix_random() -> Callable[[Any], Any]:
    """A decorator for a test or a `TestCase` that seeds the generators, and restores them after."""

    def decorate(test: Any) -> Any:
        if inspect.isfunction(test):
            return _fixed()(test)
        if not (isinstance(test, type) and issubclass(test, unittest.TestCase)):
            raise ValueError(f"fix_random takes a function or a TestCase, not {test}")
        set_up = test.setUp

        @functools.wraps(set_up)
        def seed_and_set_up(self: unittest.TestCase) -> None:
            self.enterContext(_fixed())
            set_up(self)

        test.setUp = seed_and_set_up  # type: ignore[method-assign]
        return test

    return decorate


def generate_seed() -> int:
    """A seed that is the same in each run of a test under `fix_random`."""
    if not _is_fixed:
        raise AssertionError("generate_seed works only under fix_random")
    return numpy.random.randint(2**31 - 1)
