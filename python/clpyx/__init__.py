"""The routines beyond NumPy's that CuPy keeps in `cupyx`."""

from clpy._described import described as _row
from clpy._error_state import *

from . import scipy as scipy
from ._generalized import *
from ._pinned import *
from ._runtime import *
from ._scatter import *
from ._synchronization import *

rsqrt = _row("rsqrt(x)", "1 / sqrt(x)")
