"""The routines beyond NumPy's that CuPy keeps in `cupyx`."""

from clpy import ufunc as _ufunc

from . import scipy
from ._error_state import *
from ._generalized import *
from ._pinned import *
from ._runtime import *
from ._scatter import *
from ._synchronization import *

rsqrt = _ufunc("rsqrt")
