"""NumPy's assertions, for arrays on the host or on a device."""

import inspect
import unittest
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest import mock

import numpy.testing

import clpy

from .._array.routines import asnumpy
from .._typing import ArrayLike, DType

__all__ = [
    "AssertFunctionIsCalled",
    "NumpyAliasBasicTestBase",
    "NumpyAliasValuesTestBase",
    "assert_allclose",
    "assert_array_almost_equal",
    "assert_array_almost_equal_nulp",
    "assert_array_equal",
    "assert_array_less",
    "assert_array_list_equal",
    "assert_array_max_ulp",
    "assert_warns",
]


def require(condition: Any, message: str) -> None:
    """An `assert` that `python -O` keeps."""
    if not condition:
        raise AssertionError(message)


def assert_allclose(actual: ArrayLike, desired: ArrayLike, *args: Any, **kwargs: Any) -> None:
    """Fails unless the values agree, with the options of `numpy.testing.assert_allclose`."""
    numpy.testing.assert_allclose(asnumpy(actual), asnumpy(desired), *args, **kwargs)


def assert_array_almost_equal(
    actual: ArrayLike, desired: ArrayLike, decimal: int = 6, err_msg: str = "", verbose: bool = True
) -> None:
    """Fails unless the values agree to `decimal` places."""
    pair = asnumpy(actual), asnumpy(desired)
    numpy.testing.assert_array_almost_equal(*pair, decimal, err_msg, verbose)


def assert_array_almost_equal_nulp(x: ArrayLike, y: ArrayLike, nulp: int = 1) -> None:
    """Fails unless the values are within `nulp` times the spacing at the larger one."""
    numpy.testing.assert_array_almost_equal_nulp(asnumpy(x), asnumpy(y), nulp)


def assert_array_max_ulp(a: ArrayLike, b: ArrayLike, maxulp: int = 1, dtype: DType = None) -> None:
    """Fails unless the values are at most `maxulp` representable numbers apart."""
    numpy.testing.assert_array_max_ulp(asnumpy(a), asnumpy(b), maxulp, dtype)


def assert_array_equal(
    actual: ArrayLike,
    desired: ArrayLike,
    err_msg: str = "",
    verbose: bool = True,
    *,
    strict: bool = False,
    strides_check: bool = False,
) -> None:
    """Fails unless the values are equal; with `strides_check`, the strides too."""
    pair = asnumpy(actual), asnumpy(desired)
    numpy.testing.assert_array_equal(*pair, err_msg, verbose, strict=strict)
    if strides_check:
        message = f"Strides are not equal: {actual.strides} and {desired.strides}. {err_msg}"
        require(actual.strides == desired.strides, message.strip())


def assert_array_list_equal(
    xlist: Sequence[ArrayLike], ylist: Sequence[ArrayLike], err_msg: str = "", verbose: bool = True
) -> None:
    """Fails unless two lists, or two tuples, hold equal arrays."""
    kinds = {type(xlist), type(ylist)}
    require(kinds in ({list}, {tuple}), f"two lists or two tuples are needed, not {kinds}")
    require(len(xlist) == len(ylist), f"List size is different: {len(xlist)} and {len(ylist)}")
    for x, y in zip(xlist, ylist, strict=True):
        assert_array_equal(x, y, err_msg, verbose)


def assert_array_less(x: ArrayLike, y: ArrayLike, *args: Any, **kwargs: Any) -> None:
    """Fails unless `x < y` everywhere, with the options of `numpy.testing.assert_array_less`."""
    numpy.testing.assert_array_less(asnumpy(x), asnumpy(y), *args, **kwargs)


@contextmanager
def assert_warns(expected: type[Warning]) -> Iterator[None]:
    """Fails unless the block gives a warning of this class."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    require(any(issubclass(w.category, expected) for w in caught), f"no {expected} was given")


@contextmanager
def AssertFunctionIsCalled(*args: Any, times_called: int = 1, **kwargs: Any) -> Iterator[None]:
    """Patches a function as `mock.patch` does, and checks how often the block calls it."""
    with mock.patch(*args, **kwargs) as patched:
        yield
    calls = patched.call_count
    require(calls == times_called, f"it was called {calls} times, not {times_called}")


class _AliasTest(unittest.TestCase):
    func: str

    @property
    def cupy_func(self) -> Any:
        """ClPy's function."""
        return getattr(clpy, self.func)

    @property
    def numpy_func(self) -> Any:
        """NumPy's function."""
        return getattr(numpy, self.func)


class NumpyAliasBasicTestBase(_AliasTest):
    """Checks the interface of the wrapper of NumPy's function that `func` names."""

    def test_argspec(self) -> None:
        """The parameters are the same."""
        self.assertEqual(inspect.signature(self.cupy_func), inspect.signature(self.numpy_func))

    def test_docstring(self) -> None:
        """The wrapper has its own documentation."""
        self.assertNotIn(self.cupy_func.__doc__, (None, "", self.numpy_func.__doc__))


class NumpyAliasValuesTestBase(_AliasTest):
    """Checks the result of the wrapper of NumPy's function that `func` names."""

    args: Sequence[Any]

    def test_values(self) -> None:
        """Both give the same for `args`."""
        self.assertEqual(self.cupy_func(*self.args), self.numpy_func(*self.args))
