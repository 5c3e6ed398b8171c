"""Arrays as text. Of an array that NumPy would abbreviate, only the edges are downloaded."""

import functools
import operator
from typing import Any, SupportsIndex

import numpy

from .._array.extend import extend
from .._array.routines import asnumpy
from .._native import ndarray
from .._typing import ArrayLike

__all__ = [
    "array2string",
    "array_repr",
    "array_str",
    "base_repr",
    "binary_repr",
    "format_float_positional",
    "format_float_scientific",
]


def _edges(a: ArrayLike, threshold: Any = None, edgeitems: int | None = None) -> Any:
    """A small host array that abbreviates to the same text; `None` if all of `a` is needed."""
    if not isinstance(a, ndarray):
        return None
    options = numpy.get_printoptions()
    shown = options["edgeitems"] if edgeitems is None else edgeitems
    if shown < 1 or a.size <= max(options["threshold"] if threshold is None else threshold, 1):
        return None
    # One more than is shown at each end leaves NumPy something to leave out.
    kept, shape, strides = shown + 1, [], []
    for extent, stride in zip(a.shape, a.strides, strict=True):
        is_long = extent > 2 * kept
        shape += [2, kept] if is_long else [extent]
        strides += [(extent - kept) * stride, stride] if is_long else [stride]
    return a._as_strided(shape, strides).get().reshape([min(n, 2 * kept) for n in a.shape])


def array2string(a: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """The elements as text, with the options of `numpy.array2string`."""
    # Where `threshold` and `edgeitems` come by position depends on NumPy's version.
    edges = _edges(a, kwargs.get("threshold"), kwargs.get("edgeitems")) if len(args) < 7 else None
    if edges is None:
        return numpy.array2string(asnumpy(a), *args, **kwargs)
    kwargs["threshold"] = 0
    return numpy.array2string(edges, *args, **kwargs)


def array_str(
    arr: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """The text that `str` gives for the same array in NumPy."""
    if isinstance(arr, ndarray) and arr.ndim:
        return array2string(arr, max_line_width, precision, suppress_small)
    return numpy.array_str(asnumpy(arr), max_line_width, precision, suppress_small)


def array_repr(
    arr: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """The text that `repr` gives for the same array in NumPy."""
    options, style = numpy.get_printoptions(), (max_line_width, precision, suppress_small)
    edges = None if options.get("override_repr") else _edges(arr)
    if edges is None:
        return numpy.array_repr(asnumpy(arr), *style)
    text = "array(" + numpy.array2string(edges, *style, ", ", "array(", threshold=0, suffix=")")
    # NumPy itself says which of the shape and the dtype to add, for a stand-in that has no data.
    stand_in = numpy.broadcast_to(numpy.zeros((), arr.dtype), arr.shape)
    ending = numpy.array_repr(stand_in).rpartition("]")[2].lstrip(", \n")
    if ending == ")":
        return text + ending
    last_line = f"{text.splitlines()[-1]}, {ending}"
    fits = len(last_line) <= (options["linewidth"] if max_line_width is None else max_line_width)
    return text + (", " if fits or options["legacy"] == "1.13" else ",\n      ") + ending


def _number(x: ArrayLike) -> Any:
    return asnumpy(x)[()]


def format_float_positional(x: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """A number without an exponent, with the options of `numpy.format_float_positional`."""
    return numpy.format_float_positional(_number(x), *args, **kwargs)


def format_float_scientific(x: ArrayLike, *args: Any, **kwargs: Any) -> str:
    """A number with an exponent, with the options of `numpy.format_float_scientific`."""
    return numpy.format_float_scientific(_number(x), *args, **kwargs)


@functools.wraps(numpy.binary_repr, assigned=())
def binary_repr(num: SupportsIndex, width: int | None = None) -> str:
    """An integer in base 2; with `width`, in two's complement."""
    return numpy.binary_repr(operator.index(num), width)


@functools.wraps(numpy.base_repr, assigned=())
def base_repr(number: SupportsIndex, base: int = 2, padding: int = 0) -> str:
    """An integer in a base up to 36, after `padding` zeros."""
    return numpy.base_repr(operator.index(number), base, padding)


@extend(ndarray)
class _Methods(ndarray):
    def __repr__(self) -> str:
        return array_repr(self)

    def __str__(self) -> str:
        return array_str(self)

    def __format__(self, specification: str) -> str:
        return format(self.get(), specification) if specification or not self.ndim else str(self)
