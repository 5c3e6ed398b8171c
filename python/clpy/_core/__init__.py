"""Private names of CuPy that published packages import. Nothing in ClPy uses them."""

from .._native import ndarray, ufunc
from . import internal

elementwise_copy = ufunc("copy")
