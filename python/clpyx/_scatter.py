"""Updates through indices that may repeat. Each is a ufunc's `at`."""

from typing import Any

from clpy import add, maximum, minimum, ndarray

__all__ = ["scatter_add", "scatter_max", "scatter_min"]


def scatter_add(a: ndarray, slices: Any, value: Any) -> None:
    """Adds `value` to `a[slices]`, once for each time that an element is named."""
    add.at(a, slices, value)


def scatter_max(a: ndarray, slices: Any, value: Any) -> None:
    """Raises each element of `a[slices]` to the greatest value given for it."""
    maximum.at(a, slices, value)


def scatter_min(a: ndarray, slices: Any, value: Any) -> None:
    """Lowers each element of `a[slices]` to the least value given for it."""
    minimum.at(a, slices, value)
