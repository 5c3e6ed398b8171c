"""Mathematical routines that are not plain ufuncs."""

from .convolution import *
from .differences import *
from .rounding import *
from .windows import *
