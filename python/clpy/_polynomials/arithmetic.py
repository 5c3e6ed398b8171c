"""`poly1d`, and arithmetic on it or on plain vectors of coefficients."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, Self

import numpy

import clpy

from .. import _native
from .._creation.filled import zeros
from .._creation.from_data import ImplicitConversionError, array, asarray
from .._manipulation.editing import trim_zeros
from .._manipulation.joining import concatenate
from .._native import ndarray
from .._typing import ArrayLike

__all__ = ["poly1d", "polyadd", "polymul", "polysub", "polyval"]


def coefficients(p: ArrayLike) -> ndarray:
    """The vector that a polynomial, a sequence or a scalar stands for."""
    vector = array(p.coeffs if isinstance(p, poly1d | numpy.poly1d) else p, copy=None, ndmin=1)
    if vector.ndim > 1:
        raise ValueError(f"coefficients must have one dimension, not {vector.ndim}")
    return vector


def _padded(vector: ndarray, length: int) -> ndarray:
    missing = length - len(vector)
    return concatenate([zeros(missing, vector.dtype), vector]) if missing > 0 else vector


def _trimmed(vector: ndarray) -> ndarray:
    return _padded(trim_zeros(vector, "f") if len(vector) > 1 else vector, 1)


def _like_operands(result: ndarray, *operands: Any) -> Any:
    return poly1d(result) if any(isinstance(x, poly1d) for x in operands) else result


def _termwise(operation: Callable[[ndarray, ndarray], ndarray], a1: Any, a2: Any) -> Any:
    a, b = coefficients(a1), coefficients(a2)
    return _like_operands(operation(_padded(a, len(b)), _padded(b, len(a))), a1, a2)


def polyadd(a1: ArrayLike, a2: ArrayLike) -> Any:
    """The sum of two polynomials: a `poly1d` if either is one."""
    return _termwise(operator.add, a1, a2)


def polysub(a1: ArrayLike, a2: ArrayLike) -> Any:
    """The difference of two polynomials: a `poly1d` if either is one."""
    return _termwise(operator.sub, a1, a2)


def polymul(a1: ArrayLike, a2: ArrayLike) -> Any:
    """The product of two polynomials: a `poly1d` if either is one."""
    return _like_operands(clpy.convolve(poly1d(a1).coeffs, poly1d(a2).coeffs), a1, a2)


def polyval(p: ArrayLike, x: ArrayLike) -> Any:
    """The values of `p` at `x`, by Horner's rule. If `x` is a `poly1d`, their composition."""
    if not isinstance(p, poly1d) and asarray(p).ndim == 0:
        raise TypeError("p must be a poly1d or a vector of coefficients, not a scalar")
    if isinstance(x, poly1d):
        value: Any = 0
    else:
        x = asarray(x)
        value = zeros(x.shape, x.dtype)
    for coefficient in coefficients(p):
        value = value * x + coefficient
    return value


class poly1d:
    """A polynomial in one variable, from its coefficients or, with `r`, from its roots."""

    __array_ufunc__ = None
    """Makes NumPy's scalars leave arithmetic to this class."""

    def __init__(self, c_or_r: ArrayLike, r: bool = False, variable: str | None = None) -> None:
        is_polynomial = isinstance(c_or_r, poly1d | numpy.poly1d)
        self._coeffs = coefficients(clpy.poly(c_or_r) if r and not is_polynomial else c_or_r)
        self._is_trimmed = is_polynomial
        self._variable: str = variable or (c_or_r.variable if is_polynomial else "x")

    @property
    def coeffs(self) -> ndarray:
        """The coefficients without leading zeros. Finding those waits for the device, once."""
        if not self._is_trimmed:
            self._coeffs, self._is_trimmed = _trimmed(self._coeffs), True
        return self._coeffs

    @coeffs.setter
    def coeffs(self, value: ndarray) -> None:
        # An augmented assignment stores the same array again.
        if value is not self._coeffs:
            raise AttributeError("the coefficients cannot be replaced")

    @property
    def variable(self) -> str:
        """The name to print."""
        return self._variable

    @property
    def order(self) -> int:
        """The highest power."""
        return len(self.coeffs) - 1

    @property
    def roots(self) -> ndarray:
        """The points where the value is zero."""
        return clpy.roots(self._coeffs)

    c = coef = coefficients = coeffs
    o, r = order, roots

    def deriv(self, m: int = 1) -> "poly1d":
        """The derivative of order `m`."""
        terms = self._coeffs
        for _ in range(_count(m)):
            terms = terms[:-1] * _powers(len(terms) - 1)
        return poly1d(terms)

    def integ(self, m: int = 1, k: ArrayLike = 0) -> "poly1d":
        """The integral of order `m`, with the constants `k`, or the same one each time."""
        terms, constants = self._coeffs, coefficients(k)
        if len(constants) != 1 and len(constants) < m:
            raise ValueError(f"k must be a scalar or hold {m} constants")
        for step in range(_count(m)):
            terms = concatenate(
                [terms / _powers(len(terms)), constants[step % len(constants), None]]
            )
        return poly1d(terms)

    def get(self, stream: Any = None) -> numpy.poly1d:
        """A copy on the host."""
        return numpy.poly1d(self._coeffs.get(stream), variable=self.variable)

    def set(self, polyin: numpy.poly1d, stream: Any = None) -> None:
        """Takes the coefficients and variable of a host polynomial of the same order and dtype."""
        if not isinstance(polyin, numpy.poly1d):
            raise TypeError(f"a numpy.poly1d is needed, not {type(polyin).__name__}")
        self.coeffs.set(polyin.coeffs, stream)
        self._variable = polyin.variable

    def __cupy_get_ndarray__(self) -> ndarray:
        return self.coeffs

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NoReturn:
        raise ImplicitConversionError("Use `.get()` to copy a polynomial to the host.")

    def __repr__(self) -> str:
        return repr(self.get())

    def __str__(self) -> str:
        return str(self.get())

    def __len__(self) -> int:
        return self.order

    def __iter__(self) -> Iterator[ndarray]:
        return iter(self.coeffs)

    def __getitem__(self, power: int) -> Any:
        return self._coeffs[-1 - power] if 0 <= power < len(self._coeffs) else 0

    def __setitem__(self, power: int, value: Any) -> None:
        if power < 0:
            raise ValueError(f"a power must not be negative, but is {power}")
        self._coeffs, self._is_trimmed = _padded(self._coeffs, power + 1), False
        self._coeffs[-1 - power] = value

    def __call__(self, val: ArrayLike) -> Any:
        return polyval(_padded(self._coeffs, 1), val)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, poly1d):
            return NotImplemented
        return self.order == other.order and bool((self.coeffs == other.coeffs).all())

    def __pos__(self) -> Self:
        return self

    def __neg__(self) -> "poly1d":
        return poly1d(-self._coeffs)

    def __add__(self, other: ArrayLike) -> "poly1d":
        return poly1d(polyadd(self._coeffs, coefficients(other)))

    def __sub__(self, other: ArrayLike) -> "poly1d":
        return poly1d(polysub(self._coeffs, coefficients(other)))

    def __rsub__(self, other: ArrayLike) -> "poly1d":
        return poly1d(polysub(coefficients(other), self._coeffs))

    def __mul__(self, other: ArrayLike) -> "poly1d":
        return poly1d(self.coeffs * other) if numpy.isscalar(other) else polymul(self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> "poly1d":
        if not numpy.isscalar(other):
            raise NotImplementedError("a polynomial can be divided only by a scalar")
        return poly1d(self.coeffs / other)

    def __pow__(self, exponent: Any) -> "poly1d":
        if numpy.ndim(exponent) or exponent < 0 or exponent % 1:
            raise ValueError(f"the exponent must be a whole number from 0 on, not {exponent}")
        result = poly1d([1])
        for bit in f"{operator.index(exponent):b}":
            result = result * result * self if bit == "1" else result * result
        return result


def _count(m: int) -> int:
    if m < 0:
        raise ValueError(f"the order must not be negative, but is {m}")
    return int(m)


def _powers(highest: int) -> ndarray:
    return _native.ramp(max(highest, 0), highest, -1)
