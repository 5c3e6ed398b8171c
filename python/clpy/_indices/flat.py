"""`ndarray.flat`."""

import operator
from typing import Any, Self

import numpy

from .._array.extend import extend
from .._creation import asarray
from .._index_maps import flat_positions
from .._manipulation import resize
from .._native import ndarray, ramp

__all__ = ["flatiter"]


class flatiter:
    """An array's elements in C order, to iterate over or to reach by an integer or a slice."""

    def __init__(self, a: ndarray) -> None:
        self.base = a
        self.index = 0

    def _positions(self, key: Any) -> ndarray:
        if key is Ellipsis or isinstance(key, slice):
            span = range(len(self))[slice(None) if key is Ellipsis else key]
            return flat_positions(self.base, ramp(len(span), span.start, span.step))
        if isinstance(key, bool) or not isinstance(key, int | numpy.integer):
            raise IndexError(f"flat takes an integer or a slice, not {type(key).__name__}")
        if not -len(self) <= key < len(self):
            raise IndexError(f"index {key} is out of bounds for {len(self)} elements")
        return flat_positions(self.base, ramp((), operator.index(key) % len(self), ()))

    def __getitem__(self, key: Any) -> ndarray:
        return self.base._gather(self._positions(key))

    def __setitem__(self, key: Any, value: Any) -> None:
        positions = self._positions(key)
        if not numpy.isscalar(value):
            value = asarray(value, self.base.dtype)
            if positions.ndim == 0 and value.size != 1:
                raise ValueError(f"one element cannot be set to {value.size} values")
            if value.size == 0:
                return
            value = resize(value, positions.shape)
        self.base._scatter(positions, value)

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> ndarray:
        if self.index == len(self):
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def copy(self) -> ndarray:
        """A copy of all the elements, along one axis."""
        return self.base.flatten()


@extend(ndarray)
class _Methods(ndarray):
    @property
    def flat(self) -> flatiter:
        """The elements in C order."""
        return flatiter(self)

    @flat.setter
    def flat(self, value: Any) -> None:
        flatiter(self)[:] = value
