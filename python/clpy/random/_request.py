"""One call of a distribution: its parameters, its shape and the variates it is made from."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy

from .. import _native
from .._arguments import integers, kind_of
from .._creation.from_data import ImplicitConversionError, asarray
from .._elementwise import where
from .._native import ndarray, ufunc
from .._typing import ArrayLike, DType, Shape
from ._stream import Stream

_gamma, _normal = ufunc("random_gamma"), ufunc("random_normal")
_uniform, _open_uniform = ufunc("random_uniform"), ufunc("random_open_uniform")
_log = ufunc("log")

WHOLE = "?bBhHiIlLqQ"
ANY_REAL = WHOLE + "efd"
"""CuPy casts the values of many distributions to any of these dtypes on request."""


class Rule(NamedTuple):
    """What a parameter must be, and the test for values that are not."""

    text: str
    is_broken: Callable[[Any], Any]


POSITIVE = Rule("be positive", lambda x: x <= 0)
NOT_NEGATIVE = Rule("not be negative", lambda x: x < 0)
PROBABILITY = Rule("be from 0 to 1", lambda x: (x < 0) | (x > 1))


def shape_of(size: Shape | None) -> tuple[int, ...]:
    """The shape that a `size` argument stands for."""
    shape = () if size is None else integers(size)
    if any(extent < 0 for extent in shape):
        raise ValueError(f"size must not be negative, but is {size}")
    return shape


def numbers(name: str, value: ArrayLike) -> Any:
    """`value` as an array of real numbers: NumPy's if it is on the host, where checks are free."""
    try:
        array = value if isinstance(value, ndarray) else numpy.asarray(value)
    except ImplicitConversionError:
        array = asarray(value)
    if kind_of(array.dtype) not in "biuf":
        raise NotRealError(f"{name} must hold real numbers, not {array.dtype}")
    return array


class NotRealError(TypeError, ValueError):
    """A parameter is not a real number. CuPy's two interfaces disagree on the error for that."""


def uploaded(array: Any, dtype: DType) -> ndarray:
    """A result of `numbers` as a device array. A scalar becomes a kernel's argument."""
    if isinstance(array, numpy.ndarray) and array.ndim == 0:
        return _native.filled((), array[()], dtype, None)
    return asarray(array, dtype)


def one_of(codes: str, dtype: DType) -> numpy.dtype[Any]:
    """`dtype`, which must have one of these type codes."""
    dtype = numpy.dtype(dtype)
    if dtype.char not in codes:
        names = ", ".join(dict.fromkeys(numpy.dtype(code).name for code in codes))
        raise TypeError(f"dtype must be one of {names}, not {dtype}")
    return dtype


class Request:
    """Takes a distribution's parameters, and then gives variates of the result's shape."""

    def __init__(
        self, stream: Stream, size: Shape | None, dtype: DType, *, counts: bool, may_wait: bool
    ) -> None:
        self.stream, self.dtype, self._may_wait = stream, dtype, may_wait
        self.shape, self._is_sized = shape_of(size), size is not None
        self._counts = counts
        is_float = kind_of(dtype) == "f" and not counts
        self.precision = numpy.promote_types(dtype, "f") if is_float else numpy.dtype(float)

    def parameter(
        self,
        name: str,
        value: ArrayLike,
        rule: Rule | None = None,
        *,
        wait: bool = False,
        dtype: DType = None,
    ) -> ndarray:
        """Checks a parameter and casts it. Only with `wait` is a device array's content read."""
        array = numbers(name, value)
        self.include(name, array.shape)
        on_host = not isinstance(array, ndarray)
        if on_host and self._counts and _anywhere(array != array):
            raise ValueError(f"{name} must not be NaN")
        if rule and self.can_check(array, wait=wait) and _anywhere(rule.is_broken(array)):
            raise ValueError(f"{name} must {rule.text}")
        return uploaded(array, dtype or self.precision)

    def can_check(self, *arrays: Any, wait: bool) -> bool:
        """Whether to look at these arrays' values, which for a device array means waiting."""
        return (wait and self._may_wait) or not any(isinstance(x, ndarray) for x in arrays)

    def include(self, name: str, shape: tuple[int, ...]) -> None:
        """Broadcasts the result's shape with a parameter's."""
        if shape and shape != self.shape:
            joint = numpy.broadcast_shapes(self.shape, shape)
            if self._is_sized and joint != self.shape:
                raise ValueError(f"{name} has shape {shape}, which exceeds the size {self.shape}")
            self.shape = joint

    def draw(self, row: ufunc, *parameters: Any, dtype: DType = None) -> ndarray:
        """New variates from a row of the table."""
        return self.stream.apply(row, self.shape, *parameters, dtype=dtype)

    def uniform(self) -> ndarray:
        """Variates in [0, 1)."""
        return self.draw(_uniform, dtype=self.precision)

    def open_uniform(self) -> ndarray:
        """Variates in (0, 1)."""
        return self.draw(_open_uniform, dtype=self.precision)

    def normal(self) -> ndarray:
        """Standard normal variates."""
        return self.draw(_normal, dtype=self.precision)

    def exponential(self) -> ndarray:
        """Standard exponential variates, which are positive and finite."""
        return -_log(self.open_uniform())

    def gamma(self, shape: ndarray) -> ndarray:
        """Standard gamma variates."""
        return self.draw(_gamma, shape, self.normal())

    def log_gamma(self, shape: ndarray) -> ndarray:
        """The logarithms of gamma variates, also where a small shape makes those underflow."""
        logarithms = _log(self.gamma(shape + 1)) - self.exponential() / shape
        return where(shape < 0, math.nan, logarithms)

    def result(self, values: ndarray) -> ndarray:
        """`values` in the dtype that was asked for."""
        return values.astype(self.dtype, copy=False)


def _anywhere(mask: Any) -> bool:
    return bool(mask.any() if mask.ndim else mask)


class Sampler:
    """What the families of distributions need from their generator."""

    _stream: Stream
    _may_wait = True
    """Whether device arrays are checked where CuPy's `RandomState` checks them."""

    def _request(
        self, size: Shape | None, dtype: DType, allowed: str = "fd", counts: bool = False
    ) -> Request:
        dtype = one_of(allowed, dtype)
        return Request(self._stream, size, dtype, counts=counts, may_wait=self._may_wait)
