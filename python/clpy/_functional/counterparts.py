"""What Python's own functions and types become in a vectorized function."""

import builtins
import functools
import math
import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy

from .._arguments import inexact
from .._elementwise import where
from .._native import ndarray, ufunc
from .masks import UNSET


def counterpart_of(function: Any) -> Callable[..., Any]:
    """The counterpart, for arrays, of a function or type that is not written in Python."""
    if function in (bool, int, float, complex) or (
        isinstance(function, type) and issubclass(function, numpy.generic)
    ):
        return lambda x: x.astype(function)
    if function in (builtins.max, builtins.min):
        beats = operator.gt if function is builtins.max else operator.lt
        return lambda *values: functools.reduce(lambda a, b: where(beats(b, a), b, a), values)
    if function is builtins.round:
        return lambda x, digits=None: x.round().astype(int) if digits is None else x.round(digits)
    # Not by `__module__`: from Python 3.15, some of them are defined in `math.integer`.
    if getattr(math, getattr(function, "__name__", ""), UNSET) is not function:
        return function
    counterpart = getattr(sys.modules["clpy"], function.__name__, None)
    # IEEE's remainder is not NumPy's.
    if not isinstance(counterpart, ufunc) or function is math.remainder:
        raise NotImplementedError(f"vectorize does not support math.{function.__name__}")
    if function in (math.floor, math.ceil, math.trunc):
        return lambda x: counterpart(x).astype(int)
    if function in (math.gcd, math.lcm):
        return counterpart

    def apply(*values: Any) -> Any:
        # A ufunc would take a further argument, such as the base of a logarithm, as its output.
        if len(values) != counterpart.nin:
            raise NotImplementedError(f"math.{function.__name__} needs {counterpart.nin} arguments")
        return counterpart(*(inexact(x) if isinstance(x, ndarray) else x for x in values))

    return apply
