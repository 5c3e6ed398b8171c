"""`r_` and `c_`: concatenation that is written as a subscript."""

from typing import Any

import numpy

from .._creation import asarray, full
from .._manipulation import concatenate
from .._native import ndarray, result_type

__all__ = ["c_", "r_"]


class AxisConcatenator:
    """Joins arrays, lists and scalars along the first axis, or as columns along the last."""

    def __init__(self, as_columns: bool) -> None:
        self.as_columns = as_columns

    def __getitem__(self, key: Any) -> ndarray:
        items = key if isinstance(key, tuple) else (key,)
        if any(isinstance(item, str) for item in items[1:]):
            raise ValueError("a string may only be the first item")
        if any(isinstance(item, str | slice) for item in items):
            raise NotImplementedError("r_ and c_ take no slices or strings: use arange or stack")
        operands = [item if numpy.isscalar(item) else asarray(item) for item in items]
        dtype = result_type(*operands)
        parts = [x if isinstance(x, ndarray) else full(1, x, dtype) for x in operands]
        if self.as_columns:
            return concatenate([x if x.ndim > 1 else x.reshape(-1, 1) for x in parts], -1)
        return concatenate([x if x.ndim > 0 else x.reshape(1) for x in parts], 0)


r_ = AxisConcatenator(as_columns=False)
c_ = AxisConcatenator(as_columns=True)
