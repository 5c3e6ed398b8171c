"""Products of stacks of matrices and vectors."""

from collections.abc import Sequence
from typing import Any

import numpy

from .._arguments import deliver, device_array
from .._array.extend import extend
from .._manipulation import moveaxis
from .._native import ndarray, result_type
from .._typing import DType, Shape
from .batched import batched_product

__all__ = ["matmul", "vecdot"]


def _check_casts(sources: Sequence[DType], target: DType, casting: Any) -> None:
    for source in sources:
        if not numpy.can_cast(source, target, casting):
            raise TypeError(f"cannot cast {source} to {target} by the rule '{casting}'")


def matmul(
    x1: ndarray,
    x2: ndarray,
    /,
    out: ndarray | tuple[ndarray] | None = None,
    *,
    axes: Sequence[Shape] | None = None,
    casting: Any = "same_kind",
    order: str = "K",
    dtype: DType = None,
) -> ndarray:
    """The products of the matrices in the last two axes, or in `axes`. The others broadcast."""
    if numpy.ndim(x1) == 0 or numpy.ndim(x2) == 0:
        raise ValueError("matmul needs at least one axis in each operand: use * for scalars")
    a, b = device_array(x1), device_array(x2)
    own = [range(-min(x.ndim, 2), 0) for x in (a, b)] + [range(-(a.ndim > 1) - (b.ndim > 1), 0)]
    if axes is not None:
        if len(axes) != 3:
            raise ValueError("axes must have one entry for each operand and one for the result")
        a, b = moveaxis(a, axes[0], own[0]), moveaxis(b, axes[1], own[1])
    if a.shape[-1] != b.shape[own[1][0]]:
        raise ValueError(f"matmul: the inner axes of shapes {a.shape} and {b.shape} differ")
    dtype = result_type(a, b) if dtype is None else numpy.dtype(dtype)
    _check_casts([a.dtype, b.dtype], dtype, casting)

    result = batched_product(a if a.ndim > 1 else a[None], b if b.ndim > 1 else b[:, None], dtype)
    if len(own[2]) < 2:
        matrix = (*a.shape[-2:-1], *b.shape[1:][-1:])
        result = result.reshape(result.shape[:-2] + matrix).copy()
    if axes is not None:
        result = moveaxis(result, own[2], axes[2])
    (out,) = out if isinstance(out, tuple) else (out,)
    if out is None:
        return result.astype(dtype, order, copy=False)
    _check_casts([dtype], device_array(out).dtype, casting)
    return deliver(result, out)


def vecdot(x1: ndarray, x2: ndarray, /, *, axis: int = -1) -> ndarray:
    """The sums of `conj(x1) * x2` along an axis. The other axes broadcast."""
    a, b = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    return matmul(a.conj()[..., None, :], b[..., None])[..., 0, 0].copy()


@extend(ndarray)
class _Operators(ndarray):
    def __matmul__(self, other: Any) -> Any:
        return matmul(self, other) if isinstance(other, ndarray) else NotImplemented

    def __rmatmul__(self, other: Any) -> Any:
        return matmul(other, self) if isinstance(other, ndarray) else NotImplemented
