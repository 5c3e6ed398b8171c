"""Decorators that repeat a test for each dtype, order or set of axes."""

import functools
import inspect
import itertools
import os
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy

from .._typing import DType
from ._conditions import skip_exceptions

__all__ = [
    "for_CF_orders",
    "for_all_dtypes",
    "for_all_dtypes_combination",
    "for_complex_dtypes",
    "for_contiguous_axes",
    "for_dtypes",
    "for_dtypes_combination",
    "for_float_dtypes",
    "for_int_dtypes",
    "for_int_dtypes_combination",
    "for_orders",
    "for_signed_dtypes",
    "for_signed_dtypes_combination",
    "for_unsigned_dtypes",
    "for_unsigned_dtypes_combination",
]

Test = Callable[..., Any]
Decorator = Callable[[Test], Test]

SIGNED, UNSIGNED = "bhilq", "BHILQ"


def supplying(test: Test, names: Iterable[str]) -> Decorator:
    """Like `functools.wraps`, but shows `names` as given, so pytest seeks no fixtures for them."""

    def decorate(wrapper: Test) -> Test:
        signature = inspect.signature(functools.partial(test, **dict.fromkeys(names)))
        vars(functools.update_wrapper(wrapper, test))["__signature__"] = signature
        return wrapper

    return decorate


def _for_each(names: Sequence[str], variants: Callable[..., Iterable[Sequence[Any]]]) -> Decorator:
    """`variants` takes the test's keywords. The test is skipped only if every variant is."""

    def decorate(test: Test) -> Test:
        @supplying(test, names)
        def repeat(*arguments: Any, **keywords: Any) -> None:
            skips, runs = [], list(variants(**keywords))
            for values in runs:
                chosen = dict(zip(names, values, strict=True))
                try:
                    test(*arguments, **keywords | chosen)
                except skip_exceptions() as skip:
                    skips.append(skip)
                except Exception as error:
                    error.add_note(f"with {chosen}")
                    raise
            if skips and len(skips) == len(runs):
                raise skips[0]

        return repeat

    return decorate


def _integers(no_bool: bool) -> str:
    return SIGNED + UNSIGNED + ("" if no_bool else "?")


def _floats(no_float16: bool) -> str:
    return "df" if no_float16 else "dfe"


def _all(no_float16: bool, no_bool: bool, no_complex: bool) -> str:
    return _floats(no_float16) + _integers(no_bool) + ("" if no_complex else "FD")


def for_dtypes(dtypes: Iterable[DType], name: str = "dtype") -> Decorator:
    """Repeats a test with each scalar type as the keyword `name`."""
    return for_dtypes_combination(dtypes, [name], full=True)


def for_all_dtypes(
    name: str = "dtype", no_float16: bool = False, no_bool: bool = False, no_complex: bool = False
) -> Decorator:
    """Repeats a test for every dtype."""
    return for_dtypes(_all(no_float16, no_bool, no_complex), name)


def for_float_dtypes(name: str = "dtype", no_float16: bool = False) -> Decorator:
    """Repeats a test for every real float dtype."""
    return for_dtypes(_floats(no_float16), name)


def for_signed_dtypes(name: str = "dtype") -> Decorator:
    """Repeats a test for every signed integer dtype."""
    return for_dtypes(SIGNED, name)


def for_unsigned_dtypes(name: str = "dtype") -> Decorator:
    """Repeats a test for every unsigned integer dtype."""
    return for_dtypes(UNSIGNED, name)


def for_int_dtypes(name: str = "dtype", no_bool: bool = False) -> Decorator:
    """Repeats a test for every integer dtype, and for bool."""
    return for_dtypes(_integers(no_bool), name)


def for_complex_dtypes(name: str = "dtype") -> Decorator:
    """Repeats a test for every complex dtype."""
    return for_dtypes("FD", name)


def for_dtypes_combination(
    types: Iterable[DType], names: Sequence[str] = ("dtype",), full: bool | None = None
) -> Decorator:
    """Repeats a test for all combinations; without `full`, for some that use each type twice."""
    types = [numpy.dtype(each).type for each in types]
    if full is None:
        full = os.environ.get("CUPY_TEST_FULL_COMBINATION", "0") != "0"
    if full:
        combinations = list(itertools.product(types, repeat=len(names)))
    else:
        # A fixed seed lets a failure repeat.
        shuffle = random.Random(0).sample
        columns = [types + shuffle(types, len(types)) for _ in names]
        combinations = list(dict.fromkeys(zip(*columns, strict=True)))
    return _for_each(names, lambda **_: combinations)


def for_all_dtypes_combination(
    names: Sequence[str] = ("dtype",),
    no_float16: bool = False,
    no_bool: bool = False,
    full: bool | None = None,
    no_complex: bool = False,
) -> Decorator:
    """Repeats a test for combinations of any dtypes."""
    return for_dtypes_combination(_all(no_float16, no_bool, no_complex), names, full)


def for_signed_dtypes_combination(
    names: Sequence[str] = ("dtype",), full: bool | None = None
) -> Decorator:
    """Repeats a test for combinations of signed integer dtypes."""
    return for_dtypes_combination(SIGNED, names, full)


def for_unsigned_dtypes_combination(
    names: Sequence[str] = ("dtype",), full: bool | None = None
) -> Decorator:
    """Repeats a test for combinations of unsigned integer dtypes."""
    return for_dtypes_combination(UNSIGNED, names, full)


def for_int_dtypes_combination(
    names: Sequence[str] = ("dtype",), no_bool: bool = False, full: bool | None = None
) -> Decorator:
    """Repeats a test for combinations of integer dtypes and bool."""
    return for_dtypes_combination(_integers(no_bool), names, full)


def for_orders(orders: Iterable[str | None], name: str = "order") -> Decorator:
    """Repeats a test with each memory order as the keyword `name`."""
    variants = [(order,) for order in orders]
    return _for_each([name], lambda **_: variants)


def for_CF_orders(name: str = "order") -> Decorator:
    """Repeats a test for every spelling of C and Fortran order."""
    return for_orders([None, "C", "F", "c", "f"], name)


def for_contiguous_axes(name: str = "axis") -> Decorator:
    """Repeats a test for each run of innermost axes, given its keywords `shape` and `order`."""

    def variants(shape: Sequence[int], order: str, **_: Any) -> list[tuple[tuple[int, ...]]]:
        if order not in ("C", "F", "c", "f"):
            raise ValueError(f"order must be 'C' or 'F', not {order!r}")
        axes = tuple(range(len(shape)))
        return [(axes[k:] if order in "Cc" else axes[: k + 1],) for k in axes]

    return _for_each([name], variants)
