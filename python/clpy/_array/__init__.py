"""`ndarray`: the parts of it that are Python, and the routines about arrays as such."""

from .._native import ndarray, result_type, ufunc
from . import methods, protocols
from .dtypes import *
from .memory import *
from .routines import *
