"""NumPy's older polynomial interface, in which the highest power comes first."""

from .arithmetic import *
from .solving import *
