"""Names for the kinds of argument that routines share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

if TYPE_CHECKING:
    import numpy

    from ._native import ndarray

DType: TypeAlias = Any
"""Whatever `numpy.dtype` accepts."""

Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Axes: TypeAlias = Shape | None

Operand: TypeAlias = "ndarray | complex | numpy.generic"
"""An array or a scalar. Lists and NumPy arrays are never moved to the device unasked."""

ArrayLike: TypeAlias = Any
"""Whatever `asarray` accepts."""
