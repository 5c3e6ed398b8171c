"""Products in which no axis is summed over."""

import operator
import warnings
from typing import Any

import numpy

from .._arguments import device_array
from .._array.extend import extend
from .._creation import asarray
from .._manipulation import expand_dims, moveaxis, stack
from .._native import ndarray, ufunc
from .._typing import ArrayLike
from .._ufuncs import multiply

__all__ = ["cross", "kron", "outer"]


def outer(a: ndarray, b: ndarray, out: ndarray | None = None) -> ndarray:
    """The matrix of each element of `a` times each element of `b`."""
    return multiply(device_array(a).ravel()[:, None], device_array(b).ravel(), out=out)


def kron(a: Any, b: Any) -> Any:
    """The Kronecker product: one block, of `b` times the element, for each element of `a`."""
    if numpy.ndim(a) == 0 or numpy.ndim(b) == 0:
        return a * b
    ndim = max(device_array(a).ndim, device_array(b).ndim)
    a, b = (x[(None,) * (ndim - x.ndim)] for x in (a, b))
    blocks = expand_dims(a, range(1, 2 * ndim, 2)) * expand_dims(b, range(0, 2 * ndim, 2))
    return blocks.reshape(list(map(operator.mul, a.shape, b.shape)))


def cross(
    a: ArrayLike,
    b: ArrayLike,
    axisa: int = -1,
    axisb: int = -1,
    axisc: int = -1,
    axis: int | None = None,
) -> ndarray:
    """The cross products of the vectors along an axis. A missing third component is zero."""
    if axis is not None:
        axisa = axisb = axisc = axis
    u, v = list(moveaxis(asarray(a), axisa, 0)), list(moveaxis(asarray(b), axisb, 0))
    if not {len(u), len(v)} <= {2, 3}:
        raise ValueError(f"the vectors need 2 or 3 components, not {len(u)} and {len(v)}")
    if 2 in (len(u), len(v)):
        message = "the cross product of vectors of 2 components is deprecated: give them 3"
        warnings.warn(message, DeprecationWarning, stacklevel=2)

    def minor(i: int, j: int) -> ndarray:
        if j >= len(v) or i >= len(u):
            return -(u[j] * v[i])
        return u[i] * v[j] - u[j] * v[i] if j < len(u) and i < len(v) else u[i] * v[j]

    if len(u) == len(v) == 2:
        return minor(0, 1)
    result = stack([minor(1, 2), minor(2, 0), minor(0, 1)], -1)
    return moveaxis(result, -1, axisc)


@extend(ufunc)
class _Methods:
    def outer(self: Any, A: ArrayLike, B: ArrayLike, **kwargs: Any) -> Any:
        """The ufunc of every pair of an element of `A` and an element of `B`."""
        a, b = asarray(A), asarray(B)
        return self(a.reshape(a.shape + (1,) * b.ndim), b, **kwargs)
