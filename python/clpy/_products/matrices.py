"""Products of stacks of matrices and vectors."""

from collections.abc import Sequence
from typing import Any

import numpy
from numpy.exceptions import AxisError

from .. import _native
from .._arguments import check_casts, deliver, device_array, integers
from .._array.extend import extend
from .._manipulation import moveaxis
from .._native import ndarray, result_type
from .._typing import DType, Shape

__all__ = ["matmul", "vecdot"]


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
    (out,) = out if isinstance(out, tuple) else (out,)
    if not (isinstance(x1, ndarray) and isinstance(x2, ndarray)):
        if numpy.ndim(x1) == 0 or numpy.ndim(x2) == 0:
            raise ValueError("matmul needs at least one axis in each operand: use * for scalars")
        x1, x2 = device_array(x1), device_array(x2)
    if dtype is not None or casting != "same_kind":
        check_casts([x1.dtype, x2.dtype], result_type(x1, x2) if dtype is None else dtype, casting)

    if axes is not None:
        if len(axes) != 3:
            raise ValueError("axes must have one entry for each operand and one for the result")
        counts = min(x1.ndim, 2), min(x2.ndim, 2), (x1.ndim > 1) + (x2.ndim > 1)
        for given, count in zip(axes, counts, strict=True):
            if len(integers(given)) != count:
                raise AxisError(f"matmul needs {count} axes in place of {given}")
        last = [range(-count, 0) for count in counts]
        a, b = moveaxis(x1, axes[0], last[0]), moveaxis(x2, axes[1], last[1])
        result = moveaxis(_native.matmul(a, b, dtype), last[2], axes[2])
    elif out is not None and dtype is None and _is_plain_output(x1, x2, out):
        _native.gemm(1, x1, x2, 0, out)
        return out
    else:
        result = _native.matmul(x1, x2, dtype)
    if out is None:
        return result if order == "K" else result.astype(result.dtype, order, copy=False)
    check_casts([result.dtype], device_array(out).dtype, casting)
    return deliver(result, out)


def _is_plain_output(a: ndarray, b: ndarray, out: ndarray) -> bool:
    """Whether the product can be computed straight into `out`."""
    return min(a.ndim, b.ndim) > 1 and device_array(out).dtype == result_type(a, b)


def vecdot(x1: ndarray, x2: ndarray, /, *, axis: int = -1) -> ndarray:
    """The sums of `conj(x1) * x2` along an axis. The other axes broadcast."""
    a, b = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    return _native.matmul(a.conj()[..., None, :], b[..., None])[..., 0, 0].copy()


@extend(ndarray)
class _Operators(ndarray):
    def __imatmul__(self, other: Any) -> Any:
        return matmul(self, other, self) if isinstance(other, ndarray) else NotImplemented
