"""Private names of CuPy that published packages import. Nothing in ClPy uses them."""

from .._creation import array
from .._kernels import ElementwiseKernel, RawKernel, RawModule, ReductionKernel
from .._native import ndarray, ufunc
from . import _routines_indexing, _scalar, fusion, internal

elementwise_copy = ufunc("copy")
