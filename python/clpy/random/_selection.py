"""Random orders and random choices of items."""

import math
import operator
from typing import Any

import numpy

from .. import _native
from .._arguments import one_axis
from .._creation.from_data import asarray
from .._native import ndarray, ufunc
from .._typing import ArrayLike, Shape
from ._discrete import Discrete, probabilities
from ._request import shape_of

_bits, _integer = ufunc("random_bits"), ufunc("random_integer")


class Selection(Discrete):
    """Every order is equally likely, since it is that of independent 64-bit keys."""

    def _order(self, count: int) -> ndarray:
        return self._stream.apply(_bits, shape_of(count))[0].argsort()

    def permutation(self, a: ArrayLike, axis: int = 0) -> ndarray:
        """A copy of `a` in random order along `axis`. An integer stands for `arange(a)`."""
        if isinstance(a, int | numpy.integer):
            return self._order(operator.index(a))
        a = asarray(a)
        if a.ndim == 0:
            raise TypeError("a 0-d array has no order to permute")
        return a.take(self._order(a.shape[one_axis(axis, a.ndim)]), axis)

    def shuffle(self, a: ndarray, axis: int = 0) -> None:
        """Puts `a` in random order along `axis`."""
        if not isinstance(a, ndarray):
            raise TypeError(f"only a device array can be shuffled, not {type(a).__name__}")
        a[...] = self.permutation(a, axis)

    def choice(
        self, a: ArrayLike, size: Shape | None = None, replace: bool = True, p: ArrayLike = None
    ) -> ndarray:
        """Items of the vector `a` with chances `p`. An integer stands for `arange(a)`."""
        items = None if isinstance(a, int | numpy.integer) else _vector(a)
        population, shape = operator.index(a) if items is None else len(items), shape_of(size)
        count = math.prod(shape)
        if population < min(count, 1):
            raise ValueError(f"cannot choose from {population} items")
        if not replace and count > population:
            raise ValueError(f"cannot choose {count} of {population} items without replacement")
        if p is not None:
            p = probabilities("p", p, float)
            if p.shape != (population,):
                raise ValueError(f"p must have shape ({population},), not {p.shape}")

        if p is not None:
            chosen = self._weighted(p, count) if replace else self._weighted_distinct(p, count)
        elif replace:
            chosen = self._integers(0, max(population, 1), count, int, endpoint=False)
        else:
            chosen = self._distinct(population, count)
        return (chosen if items is None else items.take(chosen)).reshape(shape)

    def _weighted(self, p: ndarray, count: int) -> ndarray:
        # Sums of integers are exact, so no rounding gives an item a chance or takes one away.
        ends = (p * 2.0**62).astype(int).cumsum()
        points = self._stream.apply(_integer, (count,), (ends[-1] - 1).astype("Q"))
        return ends.searchsorted(points.astype(int), side="right")

    def _weighted_distinct(self, p: ndarray, count: int) -> ndarray:
        """The first to arrive, where each item's waiting time has the rate `p`."""
        if (p > 0).sum() < count:
            raise ValueError(f"p gives fewer than {count} items a chance")
        return (self._request(p.shape, p.dtype).exponential() / p).argsort()[:count].copy()

    def _distinct(self, population: int, count: int) -> ndarray:
        if population < 4 * count + 256:
            return self._order(population)[:count].copy()
        # Of a large population, take the first distinct ones among twice as many draws. Each is
        # new with a chance above 3/4, so the chance of too few is below e^-64 (Hoeffding).
        draws = self._integers(0, population, 2 * count + 128, int, endpoint=False)
        order = draws.argsort()
        ascending, is_repeat = draws.take(order), _native.filled(draws.shape, 0, bool, None)
        is_repeat[order[1:]] = ascending[1:] == ascending[:-1]
        return draws.take(is_repeat.argsort()[:count])


def _vector(a: Any) -> ndarray:
    items = None if a is None else asarray(a)
    if items is None or items.ndim != 1:
        raise ValueError("a must be an integer or have one dimension")
    return items
