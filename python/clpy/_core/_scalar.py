"""CuPy's private names for scalar types."""

import numpy

from .._kernels.parameters import C_NAMES
from .._typing import DType


def get_typename(dtype: DType) -> str:
    """The C++ type that kernels use for a dtype."""
    return C_NAMES[numpy.dtype(dtype).name]
