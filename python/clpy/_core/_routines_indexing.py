"""CuPy's private name for `argwhere`."""

from .._selection import argwhere as _ndarray_argwhere

__all__ = ["_ndarray_argwhere"]
