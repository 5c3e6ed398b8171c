"""Timing, and ranges for `clpy.profile()`."""

from clpy.cuda.profiler import profile

from ._ipython import load_ipython_extension
from ._time import benchmark
from ._time_range import time_range
