"""`ndarray`: the parts of it that are Python, and the routines about arrays as such."""

from .._native import ndarray as ndarray
from .._native import result_type as result_type
from .._native import ufunc as ufunc
from . import methods, protocols
from .dtypes import *
from .memory import *
from .routines import *
