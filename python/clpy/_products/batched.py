"""The one product through which every contraction goes."""

import numpy

from .._native import ndarray, result_type
from .._typing import DType
from .._ufuncs import multiply


def batched_product(a: ndarray, b: ndarray, dtype: DType = None) -> ndarray:
    """`(..., n, k)` times `(..., k, m)` as a new array of `dtype`. The leading axes broadcast.

    The `n * k * m` products are fused into their sums, and never stored.
    """
    dtype = result_type(a, b) if dtype is None else numpy.dtype(dtype)
    a, b = a.astype(dtype, copy=False), b.astype(dtype, copy=False)
    # Products of 16-bit floats are not rounded before they are added.
    working = numpy.promote_types(dtype, "f") if dtype.kind not in "biu" else dtype
    products = multiply(a[..., :, :, None], b[..., None, :, :], dtype=working)
    return (
        products.any(-2)
        if dtype.kind == "b"
        else products.sum(-2, dtype=working).astype(dtype, copy=False)
    )
