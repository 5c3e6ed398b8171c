"""Names for annotations."""

from typing import Any, TypeVar

import numpy
from numpy.typing import ArrayLike, DTypeLike

from ._native import ndarray

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]

_Scalar = TypeVar("_Scalar", bound=numpy.generic, covariant=True)
NDArray = ndarray[Any, numpy.dtype[_Scalar]]  # type: ignore[type-arg]
