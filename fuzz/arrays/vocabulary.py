"""The names that a generated program uses, for each of the two libraries.

Results must be equal, so a program wraps each operand that could make them differ in a guard. With
NumPy the guard raises unless the values are safe, and with ClPy it does nothing.
"""

import contextlib
import math
from functools import cache
from typing import Any

import ml_dtypes
import numpy

Names = dict[str, Any]

MOST_ELEMENTS = 1 << 19
_NUMBERS = numpy.random.default_rng(0).integers(0, 2**64, MOST_ELEMENTS + 1000, numpy.uint64)
_EDGES = numpy.array(
    [numpy.nan, numpy.inf, -numpy.inf, -0.0, 0.1, -1 / 3, 6e4, 1e-7, *range(-4, 4)]
)


def data(seed: int, shape: tuple[int, ...], dtype: str, wild: bool = False) -> numpy.ndarray:
    """Small whole numbers, or with `wild` any integers, and floats that are hard cases."""
    kind = numpy.dtype(dtype).kind
    if kind == "c":
        real, imag = (data(seed + part, shape, dtype.lower()) for part in (0, 1))
        return numpy.asarray(real + 1j * imag, dtype)
    values = _NUMBERS[seed : seed + math.prod(shape)]
    if kind == "b":
        values = values % 2
    elif not wild:
        values = (values % 9).astype(int) - (kind != "u") * 4
    elif kind == "f":
        values = _EDGES[values % len(_EDGES)]
    return values.astype(dtype).reshape(shape)


def _require(holds: Any) -> None:
    if not holds:
        raise ArithmeticError("the result would depend on rounding, or be undefined")


def _sums(values: Any, power: int = 1, dtype: Any = None) -> Any:
    """Any sum of the values, or of products of two such arrays, is exact in any order."""
    dtype = numpy.dtype(dtype or values.dtype)
    if dtype.kind in "fc":
        wide = numpy.asarray(values, complex)
        wide = wide[numpy.isfinite(wide)] if power == 1 else wide
        _require((wide == wide.round()).all())
        _require((abs(wide) ** power).sum() < 2.0 ** numpy.finfo(dtype).nmant)
    return values


def _multiplies(values: Any) -> Any:
    """Any product of the values is exact in any order."""
    if values.dtype.kind in "fc":
        sizes = abs(numpy.asarray(_sums(values, 2), complex))
        _require(sizes[sizes > 0].prod() < 2.0 ** numpy.finfo(values.dtype).nmant)
    return values


def _fits(values: Any, dtype: Any) -> Any:
    """A cast of the values to `dtype` is defined."""
    if values.dtype.kind in "fc" and numpy.dtype(dtype).kind in "iu":
        real, limits = numpy.asarray(values.real, float), numpy.iinfo(dtype)
        _require(((limits.min <= real) & (real < limits.max)).all())
    return values


def _modest(values: Any) -> Any:
    """The values are real, and small enough for a tolerance to mean something."""
    _require(values.dtype.kind != "c" and (abs(numpy.asarray(values, float)) < 30).all())
    return values


def _whole(values: Any) -> Any:
    """Products and remainders of such values are exact, also as the parts of complex numbers."""
    wide = numpy.asarray(values, complex)
    _require(((wide == wide.round()) & (abs(wide) < 30)).all())
    return values


@cache
def _divides_exactly() -> bool:
    import clpy

    return bool(clpy.cuda.Device().capabilities["exact_divide"])


def _rounded(values: Any) -> Any:
    """The device rounds these quotients or square roots correctly."""
    _require(values.dtype.char in "dD" or _divides_exactly())
    return values


_GUARDS = {"sums": _sums, "multiplies": _multiplies, "fits": _fits}
_GUARDS |= {"modest": _modest, "whole": _whole, "rounded": _rounded}
_COMMON = {"data": data, "bfloat16": ml_dtypes.bfloat16}


def for_numpy(results: list[tuple[numpy.ndarray, bool]]) -> Names:
    """`see` adds an array to `results`, and says whether it is only approximate."""
    return {
        **_COMMON,
        **_GUARDS,
        "xp": numpy,
        # With equal layouts, `reshape` gives a view in both libraries or in neither.
        "own": lambda result: numpy.array(result, order="C"),
        # NumPy's own handling of overlap has gaps.
        "apart": numpy.array,
        # Down a long column, NumPy's float32 sums are less accurate than ours.
        "precisely": lambda function, x: function(x.astype("d")).astype(x.dtype),
        "upload": numpy.copyto,
        "stream": lambda number: contextlib.nullcontext(),
        "synchronize": lambda: None,
        "see": lambda array, roughly=False: results.append((numpy.array(array), roughly)),
    }


def for_clpy(results: list[numpy.ndarray]) -> Names:
    """`see` adds an array to `results`."""
    import clpy

    return {
        **_COMMON,
        **dict.fromkeys([*_GUARDS, "apart"], lambda values, *_: values),
        "xp": clpy,
        "own": lambda result: clpy.asarray(result, order="C"),
        "precisely": lambda function, x: function(x),
        "upload": clpy.ndarray.set,
        "stream": _stream,
        "synchronize": clpy.cuda.Device().synchronize,
        "see": lambda array, roughly=False: results.append(array.get()),
    }


@cache
def _stream(number: int) -> Any:
    import clpy

    return clpy.cuda.Stream()
