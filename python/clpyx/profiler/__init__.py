"""Timing, and ranges for `clpy.profile()`."""

from clpy.cuda.profiler import profile as profile

from ._ipython import load_ipython_extension as load_ipython_extension
from ._time import benchmark as benchmark
from ._time_range import time_range as time_range
